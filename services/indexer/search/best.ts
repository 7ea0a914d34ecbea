/** `met` are the ids that have a score. */
export type Scored = { met: number[]; scores: Float32Array };
type Candidate = { source: number; id: number; score: number };

/** The `count` highest scores, without sorting the thousands of others. Of equals, the first met win. */
export function pickBest(sources: Scored[], count: number): Candidate[] {
  const best: Candidate[] = [];
  let floor = 0;
  function trim(): void {
    best.sort((a, b) => b.score - a.score).splice(count);
    floor = best[count - 1]?.score ?? 0;
  }
  for (const [source, { met, scores }] of sources.entries()) {
    for (const id of met) {
      const score = scores[id] ?? 0;
      if (score > floor && best.push({ source, id, score }) >= 2 * count) trim();
    }
  }
  trim();
  return best;
}
