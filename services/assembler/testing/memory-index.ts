import type { Definition, Index, IndexedFile, Repository } from "#proto/repositories";

export type Files = Record<string, string>;

const declaration =
  /^\s*(?:export |pub |async |default )*(?:(def|function|func|fn)|(class|struct)|(interface|type)|const) (\w+)|^(\w+) =|^ +(\w+)\(.*\{$/;

/** Reads one-line declarations, which is all that the tests' files hold. */
function definitionsIn(file: IndexedFile, text: string): Definition[] {
  let container: string | undefined;
  return text.split("\n").flatMap((line, at): Definition[] => {
    const [, callable, shape, type, declared, assigned, method] = declaration.exec(line) ?? [];
    const name = declared ?? assigned ?? method;
    if (!name) return [];
    if (!line.startsWith(" ")) container = undefined;
    const kind = callable || method ? "function" : shape ? "class" : type ? "type" : "value";
    const definition = {
      ...file,
      name,
      kind,
      container,
      line: at + 1,
      signature: line.trim().replace(/ \{$/, ""),
    } as const;
    if (shape) container = name;
    return [definition];
  });
}

/** An index of whole files, by repository. `facts` override what each repository says of itself. */
export function memoryIndex(
  contents: Record<string, Files>,
  facts: Record<string, Partial<Repository>> = {},
): Index {
  const filesIn = (repositories: string[]) =>
    repositories.flatMap((repository) =>
      Object.entries(contents[repository] ?? {}).map(([path, text]) => ({
        file: { repository, path },
        text,
      })),
    );
  return {
    repositories: async () =>
      Object.keys(contents).map((name) => ({
        name,
        state: "ready",
        snapshot: "1",
        remotes: [],
        ...facts[name],
      })),
    search: async ({ repositories, identifiers, except = [], limit }) =>
      filesIn(repositories)
        .filter(
          ({ file }) =>
            !except.some((other) => other.path === file.path && other.repository === file.repository),
        )
        .map(({ file, text }) => {
          const score = identifiers.reduce(
            (sum, { name, weight }) => sum + (text.includes(name) ? weight : 0),
            0,
          );
          return { ...file, text, score, startLine: 1, endLine: text.split("\n").length };
        })
        .filter(({ score }) => score > 0)
        .sort((a, b) => b.score - a.score)
        .slice(0, limit),
    findDefinitions: async ({ repositories, names, startingWith = "", containers, paths, limit }) =>
      filesIn(repositories)
        .flatMap(({ file, text }) => definitionsIn(file, text))
        .filter(({ name }) => name.startsWith(startingWith) && (names?.includes(name) ?? true))
        .filter(
          ({ container = "", path }) =>
            (containers?.includes(container) ?? true) && (paths?.includes(path) ?? true),
        )
        .slice(0, limit),
    findFiles: async ({ repositories, endings, limit }) =>
      filesIn(repositories)
        .map(({ file }) => file)
        .filter(({ path }) =>
          [path, path.replace(/\.\w+$/, "")].some((spelling) =>
            endings.some((ending) => `/${spelling}`.endsWith(`/${ending}`)),
          ),
        )
        .slice(0, limit),
  };
}
