const windowChars = { before: 6_000, after: 2_000 };
const mostLineChars = 200;
/** One line can be a quotation, or a query in a string. */
const leastLines = 2;
const leastLead = 4;

const interpreters: [RegExp, string][] = [
  [/^\n?#!.{0,60}\bpython/, "python"],
  [/^\n?#!.{0,60}\bnode\b/, "javascript"],
  [/^\n?#!.{0,60}\b(?:ba|z|k|da)?sh\b/, "shellscript"],
  [/^\n?#!.{0,60}\bruby\b/, "ruby"],
  [/^\n?#!.{0,60}\bperl\b/, "perl"],
  [/^\n?<\?php\b/, "php"],
];

/** Lines, less their indentation, that only one language writes. */
const signatures: Record<string, RegExp> = {
  python:
    /^(?:(?:async )?def \w+\((?:self\b.*|.*\)(?: -> .+)?:)|from [\w.]+ import [\w(*].*|class \w+\(.*\):|elif .*:|except\b.*:|for [\w, ]+ in .*:|if .* is (?:not )?None:)$/,
  go: /^(?:func (?:\(\w+ \*?[\w[\], ]+\) )\w+\(.*|if .*\berr [!=]= nil \{|type \w+ (?:struct|interface) \{|for .* := .*\{|import \()$/,
  rust: /^(?:use \w+::.*;|let mut \w+.*|impl\b.* \{|#\[(?:derive|cfg|test|inline)\b.*|pub\(crate\) .*|(?:pub )?fn \w+.*\(&(?:mut )?self\b.*)$/,
  java: /^(?:import (?:static )?(?:java|javax|org|com)\.[\w.*]+;|package [a-z]+(?:\.\w+)+;|.*\) throws [A-Z][\w, ]+ \{|private (?:static )?final \w.*;)$/,
  csharp: /^(?:using (?:System|Microsoft)[\w.]*;|.*\{ get; (?:\w+ )?(?:set; |init; )?\}.*|foreach \(var .*)$/,
  javascript:
    /^(?:import .* from ["'].*|export (?:default|const|function|async|class) .*|(?:module\.)?exports\b.* = .*|(?:const|let|var) [\w{}, ]+ = (?:require\(|await |.*\) => \{$).*|(?:async )?function\*? ?\w*\([^$]*\).* \{|if \([^$]* [!=]== [^$]*|console\.log\(.*)$/,
};
const typeAnnotation =
  /^(?:export )?(?:interface \w+|type \w+.* =|import type )|[\w?)]: (?:string|number|boolean|void|unknown|any|Promise<)|\): [A-Z]\w*.* (?:\{|=>)|^(?:const|let) \w+: /;

/**
 * The language of text that came with no path, or undefined. A wrong grammar can drop good suggestions, while
 * none only costs some clean-up, so this answers only when the signs are plain.
 */
export function guessLanguage(prefix: string, suffix: string): string | undefined {
  const declared = interpreters.find(([start]) => start.test(prefix.slice(0, 100)));
  if (declared) return declared[1];
  const lines = (prefix.slice(-windowChars.before) + suffix.slice(0, windowChars.after))
    .split("\n")
    .filter((line) => line.length <= mostLineChars)
    .map((line) => line.trim());
  // Documents and pages hold other languages' code.
  if (lines.some((line) => /^(?:```|<\/?(?:script|template)\b|\.\. code)/.test(line))) return undefined;

  const [best, second] = Object.entries(signatures)
    .map(([id, signature]) => ({ id, count: lines.filter((line) => signature.test(line)).length }))
    .sort((a, b) => b.count - a.count);
  if (!best || best.count < Math.max(leastLines, leastLead * (second?.count ?? 0))) return undefined;
  if (best.id !== "javascript") return best.id;
  const code = lines.filter((line) => !/^(?:\/[/*]|\*)/.test(line));
  if (!code.some((line) => typeAnnotation.test(line))) return "javascript";
  return code.some((line) => /^<\/\w+>|\/>$/.test(line)) ? "typescriptreact" : "typescript";
}
