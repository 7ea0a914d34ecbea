export type Candidate = { id: string; load: number; capacity: number; suspect: boolean };

/** FNV-1a. Routers of different releases must agree on it, so it can never change. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}

/** MurmurHash3's finalizer, without which similar keys would favour the same replica. */
function mix(seed: number): number {
  let value = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}

/** A new key is cold wherever it goes, so new keys even out the load. A warm one moves only at this many times the bound. */
const warmPatience = 3;

/** Calls arrive at random, so a load within two deviations of the others' is chance, and not worth a cold cache. */
function isOverloaded({ load, capacity }: Candidate, othersMean: number, patience: number): boolean {
  return load >= patience * capacity && load > patience * (1.25 * othersMean + 2 * Math.sqrt(othersMean) + 1);
}

/**
 * Rendezvous order for a key, the same in every process, except that overloaded replicas come after the
 * others and suspects come last. A replica that comes or goes moves only its own share of the keys.
 * `home`, where the key last went, stands before that order.
 */
export function rank<Each extends Candidate>(
  candidates: Each[],
  key: string,
  boundsLoad: boolean,
  home?: string,
): Each[] {
  if (candidates.length < 2) return candidates;
  const answering = candidates.filter(({ suspect }) => !suspect);
  const total = answering.reduce((sum, { load }) => sum + load, 0);
  const seed = mix(hash(key));
  return candidates
    .map((candidate) => {
      const { id, load, suspect } = candidate;
      const othersMean = (total - load) / Math.max(1, answering.length - 1);
      const patience = id === home ? warmPatience : 1;
      const handicap = suspect ? 2 : Number(boundsLoad && isOverloaded(candidate, othersMean, patience));
      return { candidate, handicap, weight: id === home ? 2 ** 32 : mix(seed ^ hash(id)) };
    })
    .sort(
      (a, b) => a.handicap - b.handicap || b.weight - a.weight || (a.candidate.id < b.candidate.id ? -1 : 1),
    )
    .map(({ candidate }) => candidate);
}
