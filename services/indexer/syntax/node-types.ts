import type { Definition } from "#proto/repositories";

type Kind = Definition["kind"];

const words = (list: string): string[] => list.trim().split(/\s+/);

// The grammars agree on what a node type means wherever they share its name, so one table serves them all.
const declared: Record<Kind, string> = {
  function: `function_declaration generator_function_declaration function_signature function_definition
    function_item function_signature_item method_definition method_signature abstract_method_signature
    method_declaration method_elem constructor_declaration method singleton_method macro_definition
    preproc_function_def`,
  class: `class_declaration abstract_class_declaration class_definition class_specifier class module
    record_declaration struct_declaration trait_declaration`,
  type: `interface_declaration type_alias_declaration enum_declaration annotation_type_declaration type_spec
    type_alias struct_item enum_item union_item trait_item type_item struct_specifier enum_specifier
    union_specifier alias_declaration delegate_declaration`,
  value: `property_signature enum_assignment enum_constant enum_member_declaration enum_variant enumerator
    enum_case const_item static_item preproc_def`,
};

/** Nodes with a name of their own. */
export const declarationKinds = new Map<string, Kind>(
  Object.entries(declared).flatMap(([kind, types]) => words(types).map((type) => [type, kind as Kind])),
);

/** Nodes whose children are as visible as they are themselves. */
export const scopes = new Set(
  words(`ERROR decorated_definition block statement_block if_statement elif_clause else_clause try_statement
    except_clause finally_clause internal_module namespace_definition namespace_declaration declaration_list
    file_scoped_namespace_declaration mod_item foreign_mod_item linkage_specification preproc_if preproc_ifdef
    preproc_else preproc_elif body_statement singleton_class enum_body_declarations field_declaration_list
    var_spec_list`),
);

/** Nodes that only lead up to a declaration, whose signature starts where they do. */
export const wrappers = new Set(
  words(`export_statement ambient_declaration expression_statement lexical_declaration variable_declaration
    template_declaration type_declaration const_declaration var_declaration`),
);

/** Nodes that declare one or more variables or fields. */
export const variables = new Set(
  words(`variable_declarator public_field_definition field_definition field_declaration constant_declaration
    property_declaration const_spec var_spec const_element declaration type_definition`),
);

export const functionValues = new Set(
  words("arrow_function function_expression generator_function lambda func_literal"),
);
