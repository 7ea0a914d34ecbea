import { TandemError } from "#proto/errors";
import type { Vocabulary } from "../engines/engine.ts";
import type { FamilyName, PoolOptions } from "../options.ts";
import { type Family, type FileStyle, families } from "./families.ts";

/** A family with its markers as ids. Each marker is a list of one token, or of none where it does not exist. */
export type Template = {
  name: FamilyName | "declared";
  order: Family["order"] | "prefix-only";
  fileStyle: FileStyle;
  markers: Record<"start" | "prefix" | "suffix" | "middle" | "separator" | "repository", number[]>;
};

type Ids = ReadonlyMap<string, number>;

const listOf = (id: number | undefined): number[] => (id === undefined ? [] : [id]);

const missingMarker = (family: Family, ids: Ids): string | undefined =>
  Object.values(family.markers).find((name) => !ids.has(name));

function resolve(family: Family, vocabulary: Vocabulary, ids: Ids): Template {
  const find = (name: string | undefined): number[] => listOf(ids.get(name ?? ""));
  const { style, separator, repository } = family.files;
  return {
    name: family.name,
    order: family.order,
    fileStyle: separator === undefined || ids.has(separator) ? style : "comments",
    markers: {
      start: listOf(vocabulary.start ?? ids.get(family.start ?? "")),
      prefix: find(family.markers.prefix),
      suffix: find(family.markers.suffix),
      middle: find(family.markers.middle),
      separator: find(separator),
      repository: find(repository),
    },
  };
}

function unnamedTemplate(vocabulary: Vocabulary, declared?: readonly number[]): Template {
  const outside = declared?.find((id) => id >= vocabulary.pieces.length);
  if (outside !== undefined) {
    throw new TandemError(
      "invalid-setting",
      `fimTokens names the token ${outside}, but the vocabulary has only ${vocabulary.pieces.length}.`,
    );
  }
  const [prefix, suffix, middle] = declared ?? [];
  return {
    name: declared ? "declared" : "none",
    order: declared ? "prefix-first" : "prefix-only",
    fileStyle: "comments",
    markers: {
      start: listOf(vocabulary.start),
      prefix: listOf(prefix),
      suffix: listOf(suffix),
      middle: listOf(middle),
      separator: [],
      repository: [],
    },
  };
}

/** Recognises the prompt format from the vocabulary. A format whose markers are not all there is refused. */
export function chooseTemplate(
  vocabulary: Vocabulary,
  options: Pick<PoolOptions, "family" | "fimTokens">,
): Template {
  if (options.fimTokens) return unnamedTemplate(vocabulary, options.fimTokens);
  if (options.family === "none") return unnamedTemplate(vocabulary);

  const ids: Ids = new Map([...vocabulary.specialNames].map(([id, name]) => [name, id]));
  const candidates = families.filter((family) =>
    options.family
      ? family.name === options.family
      : Object.values(family.markers).some((name) => ids.has(name)),
  );
  const whole = candidates.filter((family) => missingMarker(family, ids) === undefined);
  // Qwen and CodeGemma differ only in their file separators.
  const family = whole.find(({ files }) => ids.has(files.separator ?? "")) ?? whole[0];
  if (family) return resolve(family, vocabulary, ids);

  const [broken] = candidates;
  if (!broken || (!options.family && vocabulary.declaredMarkers)) {
    return unnamedTemplate(vocabulary, vocabulary.declaredMarkers);
  }
  const advice = options.family ? "Leave the family setting out" : "Set family to none, or set fimTokens";
  throw new TandemError(
    "model-unsupported",
    `The ${broken.name} prompt needs the marker ${missingMarker(broken, ids)}, which this model's vocabulary lacks. ${advice}.`,
  );
}
