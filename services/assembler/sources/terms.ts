/** A line as the numbers of its distinct terms, and the sum of their rarities. */
export type Terms = { ids: number[]; mass: number };

/** The share of the wanted line's mass that another has, and the share of both that is in common. */
export type Overlap = {
  ofWanted(other: Terms | undefined): number;
  ofBoth(other: Terms | undefined): number;
  mass: number;
};

/** Words are split into their parts, so `user_id` resembles `orderId`. */
const term = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[\u0080-\uffff]+|[^\w\s]/g;
const mostLineChars = 240;
/** A few short sources would otherwise make every term look common. */
const unseenLines = 200;

/** The terms of some texts' lines, each weighed by how rare it is among them. */
export function weighTerms(texts: string[][]): { terms: Terms[][]; overlapWith(line: string): Overlap } {
  const idsByTerm = new Map<string, number>();
  const counts: number[] = [];
  const idsIn = (line: string): number[] => {
    const ids: number[] = [];
    for (const part of line.slice(0, mostLineChars).match(term) ?? []) {
      let id = idsByTerm.get(part);
      if (id === undefined) {
        id = idsByTerm.get(part.toLowerCase()) ?? counts.push(0) - 1;
        idsByTerm.set(part, id).set(part.toLowerCase(), id);
      }
      if (!ids.includes(id)) ids.push(id);
    }
    return ids;
  };
  const split = texts.map((lines) => lines.map(idsIn));
  for (const lines of split)
    for (const ids of lines) for (const id of ids) counts[id] = (counts[id] ?? 0) + 1;
  const lineCount = texts.reduce((sum, lines) => sum + lines.length, unseenLines);
  const rarities = counts.map((count) => Math.log(lineCount / (count + 1)));
  const rarity = (id: number): number => rarities[id] ?? Math.log(lineCount);
  const weigh = (ids: number[]): Terms => ({ ids, mass: ids.reduce((mass, id) => mass + rarity(id), 0) });

  function overlapWith(line: string): Overlap {
    const { ids, mass } = weigh(idsIn(line));
    const wanted = new Float64Array(counts.length);
    for (const id of ids) wanted[id] = rarity(id);
    const shared = (other: Terms): number => {
      let sum = 0;
      for (const id of other.ids) sum += wanted[id] ?? 0;
      return sum;
    };
    return {
      mass,
      ofWanted: (other) => (other && mass > 0 ? shared(other) / mass : 0),
      ofBoth: (other) => (other && mass > 0 ? (2 * shared(other)) / (mass + other.mass) : 0),
    };
  }
  return { terms: split.map((lines) => lines.map(weigh)), overlapWith };
}
