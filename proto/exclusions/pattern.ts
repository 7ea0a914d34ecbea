/** Matches one character, or any run of them. */
type Sign = ((character: string) => boolean) | "*";
/** Matches one name in a path, or any run of them. */
export type Segment = Sign[] | "**";

/** A line of a .gitignore file. One that is not `anchored` has one segment, and matches at any depth. */
export type Pattern = { negated: boolean; anchored: boolean; foldersOnly: boolean; segments: Segment[] };

/** What is left of the work that one path may cost. */
export type Effort = { steps: number };

const namedClasses = new Map(
  Object.entries({
    alnum: "a-z0-9",
    alpha: "a-z",
    blank: " \t",
    digit: "0-9",
    lower: "a-z",
    punct: "!-/:-@[-`{-~",
    space: " \t-\r",
    upper: "a-z",
    xdigit: "0-9a-f",
  }),
);

function readClass(written: string): Sign {
  const negated = /^[!^]/.test(written);
  const body = written
    .slice(negated ? 1 : 0)
    .replace(/\[:(\w+):\]/g, (_, name) => namedClasses.get(name) ?? "");
  const ranges = [...body.matchAll(/\\?(.)(?:-\\?(.))?/gsu)].map(([, low = "", high = low]) => ({
    low,
    high,
  }));
  return (character) => ranges.some(({ low, high }) => low <= character && character <= high) !== negated;
}

function readSegment(written: string): Segment {
  if (/^\*{2,}$/.test(written)) return "**";
  const signs = written.matchAll(/\*+|\[([!^]?\]?(?:\[:\w+:\]|\\.|(?!\[:\w+:\])[^\]\\])*)\]|\\?(.)/gsu);
  return [...signs].map(([whole, members, literal]) => {
    if (whole.startsWith("*")) return "*";
    if (members !== undefined) return readClass(members);
    return whole === "?" ? () => true : (character) => character === literal;
  });
}

/** Undefined for a comment or a blank line. Case is ignored, as on most developers' disks. */
export function readPattern(line: string): Pattern | undefined {
  const trimmed = line.trimEnd();
  const written = (trimmed.endsWith("\\") ? line.slice(0, trimmed.length + 1) : trimmed).normalize();
  const negated = written.startsWith("!");
  const body = written.slice(negated ? 1 : 0).replace(/\/$/, "");
  const segments = body.toLowerCase().split("/").filter(Boolean).map(readSegment);
  if (written.startsWith("#") || segments.length === 0) return undefined;
  // At the end, `**` is everything inside, and not the folder itself.
  if (segments.at(-1) === "**") segments.splice(-1, 1, ...(body.includes("/") ? ["**" as const] : []), ["*"]);
  return { negated, anchored: body.includes("/"), foldersOnly: written.endsWith("/"), segments };
}

/** Only the latest star is ever tried again, so no pattern takes exponential time, as a regular expression can. */
export function matchesName(signs: Sign[], name: string[], effort: Effort): boolean {
  let [inSigns, inName, star, afterStar] = [0, 0, -1, 0];
  while (inName < name.length) {
    if (--effort.steps < 0) return false;
    const sign = signs[inSigns];
    if (sign === "*") {
      star = inSigns++;
      afterStar = inName;
    } else if (sign?.(name[inName] ?? "")) {
      inSigns++;
      inName++;
    } else if (star < 0) return false;
    else {
      inSigns = star + 1;
      inName = ++afterStar;
    }
  }
  return inSigns + (signs[inSigns] === "*" ? 1 : 0) >= signs.length;
}

/** How far into `names` the segments can reach from `start`, in rising order. */
export function findEnds(segments: Segment[], names: string[][], start: number, effort: Effort): number[] {
  let ends = [start];
  for (const segment of segments) {
    const [first] = ends;
    if (first === undefined) break;
    effort.steps -= segment === "**" ? names.length : 1;
    ends =
      segment === "**"
        ? Array.from({ length: names.length - first + 1 }, (_, step) => first + step)
        : ends.flatMap((at) => (names[at] && matchesName(segment, names[at], effort) ? at + 1 : []));
  }
  return ends;
}
