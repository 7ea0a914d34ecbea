import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { IndexStatus, SourceRef } from "#proto/indexing";
import { bytesOnDisk } from "../job/quota.ts";
import { readJsonFile, writeJsonFile } from "../store/json-file.ts";
import { readManifest } from "../store/manifest.ts";
import { sourceDirOf, sourcesDirOf } from "./places.ts";

const Label = z.object({ format: z.literal(1), source: z.string(), name: z.string(), url: z.string() });
const labelFile = "source.json";

type Summary = Pick<IndexStatus, "snapshot" | "commit" | "files" | "lines"> & { indexBytes: number };

/** What stays in memory of one source. `summary` is of the snapshot that may serve. */
export type Shelved = SourceRef & {
  name: string;
  url: string;
  dir: string;
  storeDir: string;
  run: Pick<IndexStatus, "state" | "problem" | "progress">;
  summary: Summary | undefined;
};

/** Tenants' sources as the disk has them. A tenant's are read when it is first asked about. */
export function openShelf(dataDir: string, serverExclude: string[]) {
  const tenants = new Map<string, Map<string, Shelved>>();

  /** A snapshot that was made before the operator excluded more must not serve. */
  function summarise(storeDir: string): Summary | undefined {
    const manifest = readManifest(storeDir);
    if (!manifest?.segments.every(({ name }) => existsSync(join(storeDir, name)))) return undefined;
    const { id, commit, files, lines, segments, exclude } = manifest;
    if (!serverExclude.every((pattern) => exclude.includes(pattern))) return undefined;
    return { snapshot: id, commit, files, lines, indexBytes: bytesOnDisk(storeDir, segments) };
  }

  function describe({ tenant, source, name, url }: SourceRef & { name: string; url: string }): Shelved {
    const dir = sourceDirOf(dataDir, { tenant, source });
    const storeDir = join(dir, "store");
    const summary = summarise(storeDir);
    return {
      tenant,
      source,
      name,
      url,
      dir,
      storeDir,
      summary,
      run: { state: summary ? "ready" : "queued" },
    };
  }

  /** By source. */
  function of(tenant: string): Map<string, Shelved> {
    const known = tenants.get(tenant);
    if (known) return known;
    const [folder, sources] = [sourcesDirOf(dataDir, tenant), new Map<string, Shelved>()];
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const label = readJsonFile(join(folder, name, labelFile), Label);
      if (label) sources.set(label.source, describe({ tenant, ...label }));
    }
    tenants.set(tenant, sources);
    return sources;
  }

  return {
    of,
    summarise,
    loaded: (): Shelved[] => [...tenants.values()].flatMap((sources) => [...sources.values()]),
    forgetTenant: (tenant: string): void => void tenants.delete(tenant),

    add(named: SourceRef & { name: string; url: string }): Shelved {
      const shelved = of(named.tenant).get(named.source) ?? describe(named);
      of(named.tenant).set(named.source, shelved);
      return shelved;
    },

    /** Lets the next process serve the source before anybody names it. */
    label({ dir, source, name, url }: Shelved): void {
      const file = join(dir, labelFile);
      if (!readJsonFile(file, Label)) writeJsonFile(file, { format: 1, source, name, url });
    },
  };
}

export type Shelf = ReturnType<typeof openShelf>;

export const statusOf = ({ name, source, run, summary }: Shelved): IndexStatus => ({
  name,
  source,
  ...run,
  ...summary,
});
