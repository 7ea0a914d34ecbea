import type { Language } from "#proto/languages/language";

const docstring = /(?<=:\n)[ \t]*r?""".{0,6000}?"""/gs;

/** Whether a line is all comment, judged by its start. */
export function isComment(line: string, { lineComment, blockComment }: Language): boolean {
  if (blockComment?.[0] === "/*" && /^\s*(?:\/\*|\*(?:[ /]|$))/.test(line)) return true;
  return lineComment !== undefined && line.trimStart().startsWith(lineComment);
}

/** The lines that are not blank. With a language, its comments go too: they take room and hide the code's shape. */
export function codeLines(text: string, language?: Language): string[] {
  const code = language?.id === "python" ? text.replace(docstring, "") : text;
  return code.split("\n").filter((line) => line.trim() && !(language && isComment(line, language)));
}
