import { estimateTokens } from "./tokens.ts";

/** A signature within its room: whole, else on one line, else without its last parameters or fields. */
export function fitSignature(signature: string, name: string, roomTokens: number): string | undefined {
  const lines = signature.split("\n");
  const flat = lines
    .map((line) => line.replace(/(?:^|\s)(?:#|\/\/)(?:\s.*|$)|^\s*(?:\/\*|\*[ /]|@\w).*/, "").trim())
    .filter(Boolean)
    .join(" ")
    .replace(/([([]) /g, "$1")
    .replace(/,? ([)\]])/g, "$1");
  const isBlock = lines.length > 1 && !/\($/.test(lines[0] ?? "");
  if ((isBlock || lines.length === 1) && estimateTokens(signature) <= roomTokens) return signature;
  const text = flat.includes(name) ? flat : signature.replace(/\s+/g, " ");
  if (estimateTokens(text) <= roomTokens) return text;
  const nameEnd = text.indexOf(name) + name.length;
  const cuts = [...text.slice(0, 8 * roomTokens).matchAll(/[,;=] |[({]/g)].map(
    (cut) => cut.index + cut[0].length,
  );
  const shortened = cuts
    .filter((cut) => cut > nameEnd)
    .map((cut) => closeBrackets(`${text.slice(0, cut)}...`))
    .findLast((start) => estimateTokens(start) <= roomTokens);
  return shortened ?? [text.slice(0, nameEnd), name].find((start) => estimateTokens(start) <= roomTokens);
}

/** An open bracket would make the model read what follows as more parameters. */
function closeBrackets(text: string): string {
  const closers: string[] = [];
  for (const char of text) {
    if ("([{".includes(char)) closers.unshift(")]}".charAt("([{".indexOf(char)));
    else if (char === closers[0]) closers.shift();
  }
  return text + closers.join("");
}

/** The order in which a passage grows round its focus: a lead for the model to match, then what comes next. */
const growth = [-1, 1, -2, 2, 3, 4, -3, 5, 6, 7, 8, 9, 10, 11, 12];

/** The lines round `focus` that fit. Undefined when that line alone does not. */
export function fitPassage(lines: string[], focus: number, roomTokens: number): string | undefined {
  const costOf = (at: number): number => {
    const line = lines[at];
    return line === undefined ? Number.POSITIVE_INFINITY : estimateTokens(`\n${line}`);
  };
  let room = roomTokens - costOf(focus);
  if (room < 0) return undefined;
  let [first, last] = [focus, focus];
  for (const at of growth.map((offset) => focus + offset)) {
    if ((at !== first - 1 && at !== last + 1) || costOf(at) > room) continue;
    room -= costOf(at);
    [first, last] = [Math.min(first, at), Math.max(last, at)];
  }
  return lines.slice(first, last + 1).join("\n");
}
