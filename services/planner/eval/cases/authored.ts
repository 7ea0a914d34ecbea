import { findLanguage } from "#proto/languages/language";
import { isSecretPath, redacted, redactSecrets } from "#proto/secrets";

export type SourceFile = { path: string; text: string };

const notCode = new Set(["unknown", "json", "yaml", "toml", "xml"]);
const borrowedFolder =
  /(?:^|\/)(?:_?vendor(?:ed)?|node_modules|bower_components|third[_-]?party|site-packages|_{0,2}generated_{0,2})\//i;
const derivedName =
  /\.d\.[cm]?ts$|\.(?:pyi|ipynb)$|[.-](?:min|bundle|generated|gen|pb|g|designer)\.\w+$|_pb2(?:_grpc)?\.py$/i;
const generatedNotice =
  /@generated|do not (?:edit|modify)|(?:auto-?|automatically |code |(?:file|module) (?:is|was) )generated|generated (?:by|from|automatically)/i;
const buildFolder = /^(?:dist(?:[-_.].*)?|lib|build|out|esm?|cjs|umd|target)$/;
const longLineChars = 1000;

/** Answers whether a path is the output of a build, from the paths beside it. */
function findBuilds(paths: string[]): (path: string) => boolean {
  const all = new Set(paths);
  const withSources = new Set(paths.flatMap((path) => /^(|.*?\/)src\//.exec(path)?.[1] ?? []));
  return (path) => {
    const compiled = /\.[cm]?jsx?$/;
    const sources = compiled.test(path) ? [".ts", ".tsx", ".mts", ".cts"] : [];
    if (sources.some((extension) => all.has(path.replace(compiled, extension)))) return true;
    let parent = "";
    for (const folder of path.split("/").slice(0, -1)) {
      if (buildFolder.test(folder) && withSources.has(parent)) return true;
      parent += `${folder}/`;
    }
    return false;
  };
}

function looksMade(text: string): boolean {
  if (generatedNotice.test(text.slice(0, 600)) || /^\/\/# sourceMappingURL=/m.test(text)) return true;
  const lines = text.split("\n");
  return text.length / lines.length > 110 || lines.some((line) => line.length > longLineChars);
}

/** The files of code that somebody typed into this repository. */
export function authoredFiles(files: SourceFile[]): SourceFile[] {
  const isBuilt = findBuilds(files.map(({ path }) => path));
  return files.filter(({ path, text }) => {
    const language = findLanguage(undefined, path);
    if (language.prose || notCode.has(language.id)) return false;
    return !borrowedFolder.test(path) && !derivedName.test(path) && !isBuilt(path) && !looksMade(text);
  });
}

/** The index may have replaced the secret already. */
export function holdsSecret({ path, text }: SourceFile): boolean {
  return isSecretPath(path) || text.includes(redacted) || redactSecrets(text) !== text;
}
