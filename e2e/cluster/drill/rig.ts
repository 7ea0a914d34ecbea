import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type startLocalCluster, untilReady } from "../../../scripts/cluster/local.js";
import { adminKey, operatorOf } from "../../testing/keyed-server.ts";
import { testWorker } from "../testing/test-worker.ts";

export type Rig = Awaited<ReturnType<typeof startRig>>;
type Cluster = Awaited<ReturnType<typeof startLocalCluster>>;

export const tenant = "drill";
export const definedName = "computeShippingPrice";
const developerCount = 8;

function createRepository(root: string, modules: number): { url: string } {
  mkdirSync(root, { recursive: true });
  writeFileSync(
    join(root, "pricing.js"),
    `export function ${definedName}(weight, zone) {\n  return weight * zone.rate;\n}\n`,
  );
  for (let file = 0; file < modules; file++) {
    const functions = Array.from(
      { length: 30 },
      (_, n) => `export function step${file}x${n}(a) {\n  return a + ${n};\n}\n`,
    );
    writeFileSync(join(root, `module${file}.js`), functions.join("\n"));
  }
  const git = (...args: string[]) => execFileSync("git", ["-C", root, ...args]);
  git("init", "-q");
  git("add", ".");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start");
  return { url: pathToFileURL(root).href };
}

/** Two routers, two workers a tier on the test engine, one of each other role, and a tenant with a repository. */
export async function startRig(cluster: Cluster, folder: string, key = adminKey) {
  const roots = join(folder, "repositories");
  const [shop, big] = [createRepository(join(roots, "shop"), 0), createRepository(join(roots, "big"), 600)];
  const program = await testWorker();
  const pair = <T>(start: () => Promise<T>) => Promise.all([start(), start()]);
  const workers = (tier: string) =>
    pair(() => cluster.add("pool", ["--tier", tier, "--pass-ms", "15"], { program }));
  const [control, indexer, assembler, routers, small, large] = await Promise.all([
    cluster.add("control", ["--repository-roots", roots]),
    cluster.add("indexer", ["--repository-roots", roots]),
    cluster.add("assembler"),
    pair(() => cluster.add("router")),
    workers("small"),
    workers("large"),
  ]);
  await Promise.all(cluster.members().map((member) => untilReady(member, AbortSignal.timeout(60_000))));

  const operator = operatorOf(control.url, key);
  await operator.tenants("POST", "", { id: tenant });
  await operator.index(tenant, "shop", shop);
  const issue = async (user: string): Promise<string> => (await operator.issue(tenant, { user })).key;
  const keys = await Promise.all(Array.from({ length: developerCount }, (_, n) => issue(`developer-${n}`)));
  return { cluster, control, indexer, assembler, routers, small, large, operator, issue, keys, big };
}
