import { TandemError } from "#proto/errors";
import { skipReasons } from "#services/indexer/content/record";
import { identifiersIn } from "#services/indexer/content/terms";
import { createIndex } from "#services/indexer/search/index";
import { count } from "#services/indexer/status";
import { listSkipped } from "#services/indexer/store/snapshot";
import { formatColumns, print, printJson } from "../terminal/output.ts";
import { type Flags, hasFolders } from "./flags.ts";
import { openFolder, openSelected } from "./opening.ts";
import { listRemote, rowOf } from "./remote.ts";
import { noneYet, openKnown, printable } from "./selection.ts";

export async function list(flags: Flags): Promise<void> {
  const remote = await listRemote(flags, !hasFolders(flags));
  const known = hasFolders(flags) ? openKnown(flags) : undefined;
  const folders = known?.all.map((listing) => {
    const { repository, snapshot } = openFolder(known, listing);
    const { ref, exclude } = listing;
    return {
      ...repository,
      ref,
      exclude,
      skipped: snapshot?.manifest.skipped,
      registered: known.registered.includes(listing),
    };
  });
  const rows = (folders ?? []).map(({ name, state, files, lines, root = "", ref, commit, registered }) => [
    printable(name),
    state,
    files === undefined ? "" : `${count(files, "file")}, ${count(lines ?? 0, "line")}`,
    printable(root) + (ref ? ` at ${ref} (${commit?.slice(0, 10) ?? "not read yet"})` : ""),
    registered ? "" : "served only with --repo",
  ]);
  rows.push(...remote.map(rowOf));
  if (flags.json) printJson({ repositories: [...(folders ?? []), ...remote] });
  else if (rows.length > 0) print(formatColumns(rows));
  else print(known ? noneYet : 'This tenant has no repository yet. "tandem repos add URL" adds one.');
}

const indented = (text: string): string => text.replace(/[^\n]+/g, (line) => `    ${printable(line)}`);

export async function search(query: string, flags: Flags): Promise<void> {
  const names = identifiersIn(query);
  if (names.length === 0)
    throw new TandemError("invalid-setting", `The query "${query}" has no identifier to look for.`);
  const served = await openSelected(flags.repository === undefined ? [] : [flags.repository], flags);
  const index = createIndex(() => served);
  const asked = { repositories: served.map(({ repository }) => repository.name), limit: flags.limit ?? 5 };
  const definitions = await index.findDefinitions({ ...asked, names });
  const hits = await index.search({ ...asked, identifiers: names.map((name) => ({ name, weight: 1 })) });
  if (flags.json) return printJson({ definitions, hits });

  for (const { repository, path, line, kind, container, signature } of definitions)
    print(
      `${printable(`${repository}: ${path}`)}:${line} (${kind}${container ? ` in ${container}` : ""})\n${indented(signature)}\n`,
    );
  for (const { repository, path, startLine, endLine, text, score } of hits)
    print(
      `${printable(`${repository}: ${path}`)}:${startLine}-${endLine} (score ${score.toFixed(1)})\n${indented(text)}\n`,
    );
  if (definitions.length + hits.length === 0) print("Nothing matches.");
}

export async function skipped(names: string[], flags: Flags): Promise<void> {
  const files = (await openSelected(names, flags)).flatMap(({ repository, snapshot }) =>
    (snapshot ? listSkipped(snapshot) : []).map((file) => ({ repository: repository.name, ...file })),
  );
  if (flags.json) printJson({ skipped: files });
  else if (files.length === 0) print("No file was skipped. Ignored and excluded files are not listed.");
  else {
    for (const { repository, path, reason, detail } of files)
      print(printable(`${repository}: ${path}: ${skipReasons[reason]}${detail ? ` (${detail})` : ""}`));
  }
}
