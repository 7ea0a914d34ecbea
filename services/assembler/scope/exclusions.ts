import { LRUCache } from "lru-cache";
import { compileExclusions, type ExclusionRules, type IsExcluded } from "#proto/exclusions/exclusions";

/** Each request repeats its tenant's rules. The size is in characters of them. */
const compiled = new LRUCache<string, IsExcluded>({
  maxSize: 2_000_000,
  sizeCalculation: (_, rules) => rules.length + 100,
  memoMethod: (rules) => compileExclusions(JSON.parse(rules)),
});

export const exclusionsOf = (rules: ExclusionRules | undefined): IsExcluded | undefined =>
  rules && compiled.memo(JSON.stringify(rules));
