/** HTML or SVG that is safe to insert as it is. */
export type Markup = { readonly markup: string };

type Part = string | number | Markup | Markup[];

function render(part: Part): string {
  if (Array.isArray(part)) return part.map(render).join("");
  if (typeof part === "object") return part.markup;
  return String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template that escapes all that is put into it, except other templates. */
export function markup(fixed: TemplateStringsArray, ...parts: Part[]): Markup {
  return { markup: fixed.map((text, index) => text + render(parts[index] ?? "")).join("") };
}
