import { wantedCases } from "./goals.ts";
import { counted } from "./numbers.ts";
import type { Figures } from "./report.ts";

/** What a reader must know before trusting the figures. */
export function listCaveats({
  setup,
  overall,
  byRepository,
  publicSets,
  accuracyAblations,
  skipped,
}: Figures): string[] {
  const caveats: string[] = [];
  if (overall.cases > 0 && overall.cases < wantedCases) {
    caveats.push(
      `${counted(overall.cases, "case")} cannot resolve a difference of a point or two. That takes ${wantedCases} or more.`,
    );
  }
  const tested = new Set([...setup.repositories, ...byRepository.map(({ name }) => name)]);
  const seen = setup.fittedOn?.repositories.filter((name) => tested.has(name));
  if (!seen) {
    caveats.push(
      "The gain policy is unfitted: it has no table for this pair of models, and may do better with one.",
    );
  } else if (setup.split) {
    caveats.push(
      "The routing table was fitted on other files of these repositories, and may do less well on others.",
    );
  } else if (seen.length > 0) {
    caveats.push(
      `The routing table was fitted on a repository under test (${seen.join(", ")}), which may flatter the cascade.`,
    );
  }
  for (const { name } of publicSets.filter(({ unknownRetriever }) => unknownRetriever)) {
    caveats.push(
      `The snippets that come with ${name} may have been retrieved with the answer, which would flatter every arm: its files do not say.`,
    );
  }
  const hasLayout = accuracyAblations.some(({ name }) => name === "layout");
  const aboutLayout = hasLayout ? undefined : skipped.find(({ part }) => /layout/i.test(part));
  const sentence = (text: string): string => text.replace(/\.?$/, ".");
  if (!hasLayout) {
    const reason = aboutLayout ? `: ${aboutLayout.reason}` : "";
    caveats.push(sentence(`The anchored layout's effect on accuracy is unmeasured${reason}`));
  }
  const others = skipped.filter((item) => item !== aboutLayout);
  return [...caveats, ...others.map(({ part, reason }) => sentence(`Not run, ${part}: ${reason}`))];
}
