import { TandemError } from "#proto/errors";
import type { Listing } from "#services/indexer/catalog";
import { skipReasons } from "#services/indexer/content/record";
import { identifiersIn } from "#services/indexer/content/terms";
import { createIndex, type Served } from "#services/indexer/search/index";
import { count, describeRepository } from "#services/indexer/status";
import { listSkipped, openSnapshot } from "#services/indexer/store/snapshot";
import { formatColumns, print, printJson, warn } from "../terminal/output.ts";
import type { Flags } from "./flags.ts";
import { type Known, noneYet, openKnown, printable, selectListings } from "./selection.ts";

function open({ catalog }: Known, listing: Listing): Served {
  const snapshot = openSnapshot(catalog.storeOf(listing));
  return {
    snapshot,
    repository: describeRepository(listing, snapshot?.manifest, { state: snapshot ? "ready" : "queued" }),
  };
}

function openSelected(names: string[], flags: Flags): Served[] {
  const known = openKnown(flags);
  if (known.all.length === 0) throw new TandemError("not-found", noneYet);
  const served = selectListings(known, names).map((listing) => open(known, listing));
  for (const { repository, snapshot } of served)
    if (!snapshot)
      warn(`${repository.name} has no snapshot that can be read. "tandem repos index" makes one.`);
  return served;
}

export function list(flags: Flags): void {
  const known = openKnown(flags);
  const repositories = known.all.map((listing) => {
    const { repository, snapshot } = open(known, listing);
    const { ref, exclude } = listing;
    return {
      ...repository,
      ref,
      exclude,
      skipped: snapshot?.manifest.skipped,
      registered: known.registered.includes(listing),
    };
  });
  const rows = repositories.map(({ name, state, files, lines, root = "", ref, commit, registered }) => [
    printable(name),
    state,
    files === undefined ? "" : `${count(files, "file")}, ${count(lines ?? 0, "line")}`,
    printable(root) + (ref ? ` at ${ref} (${commit?.slice(0, 10) ?? "not read yet"})` : ""),
    registered ? "" : "served only with --repo",
  ]);
  if (flags.json) printJson({ repositories });
  else print(rows.length > 0 ? formatColumns(rows) : noneYet);
}

const indented = (text: string): string => text.replace(/[^\n]+/g, (line) => `    ${printable(line)}`);

export async function search(query: string, flags: Flags): Promise<void> {
  const names = identifiersIn(query);
  if (names.length === 0)
    throw new TandemError("invalid-setting", `The query "${query}" has no identifier to look for.`);
  const served = openSelected(flags.repository === undefined ? [] : [flags.repository], flags);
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

export function skipped(names: string[], flags: Flags): void {
  const files = openSelected(names, flags).flatMap(({ repository, snapshot }) =>
    (snapshot ? listSkipped(snapshot) : []).map((file) => ({ repository: repository.name, ...file })),
  );
  if (flags.json) printJson({ skipped: files });
  else if (files.length === 0) print("No file was skipped. Ignored and excluded files are not listed.");
  else {
    for (const { repository, path, reason, detail } of files)
      print(printable(`${repository}: ${path}: ${skipReasons[reason]}${detail ? ` (${detail})` : ""}`));
  }
}
