import { join } from "node:path";
import { expect, test } from "vitest";
import { startIndexer } from "#services/indexer/indexer";
import { scratchFolder } from "../../../../e2e/testing/folders.ts";
import { playCases } from "../parts/cases.ts";
import { ablateDrafts } from "../parts/drafts.ts";
import { scriptedRun, stretchOf } from "../testing/scripted-run.ts";
import { hideTargets } from "./hidden-index.ts";

const planted = "plantedSecretSauce";
const lead = 'import { priceOfBasket } from "./prices.js";\n\nexport function checkOut(basket, discount) {\n';
const hole = `  const total = priceOfBasket(basket, discount);\n  const paid = █total + ${planted}(basket);\n  return █paid;\n}\n`;
const text = (lead + hole).replaceAll("█", "");

async function withIndex(use) {
  const root = scratchFolder({
    "shop/cart.js": text,
    "shop/copy.js": text.replace("checkOut", "checkOutAgain"),
    "shop/prices.js":
      "export function priceOfBasket(basket, discount) {\n  return basket.sum - discount;\n}\n",
    "other/cart.js": text,
  });
  const options = { dataDir: scratchFolder(), directories: [join(root, "shop"), join(root, "other")] };
  const indexer = await startIndexer(
    { ...options, exclude: [], watch: false },
    () => {},
    new AbortController().signal,
  );
  await indexer.settled();
  await use(indexer).finally(indexer.close);
}

async function requestsFor(indexes, hidden) {
  const answer = () => ["nothing;", 0.3];
  const { run, small, large } = scriptedRun({ small: answer, large: answer }, { indexes });
  const other = stretchOf(lead + hole, { path: "copy.js", hidden });
  const stretches = [other, stretchOf(lead + hole, { path: "cart.js", hidden })];
  await playCases(run, stretches);
  await ablateDrafts(run, stretches);
  // The second case rightly has the first one's target above it.
  return JSON.stringify([...small.all, ...large.all].filter(({ prefix }) => !prefix.includes("return ")));
}

test("a planted target reaches no prompt or draft, from the index or from an earlier stretch", () =>
  withIndex(async (indexes) => {
    const requests = await requestsFor(indexes, ["cart.js", "copy.js"]);
    expect(requests).toContain("prices.js");
    expect(requests).not.toContain(planted);
    expect(await requestsFor(indexes, ["absent.js"])).toContain(planted);
  }));

test("hidden files and other repositories take no place within a limit", () =>
  withIndex(async (indexes) => {
    const index = hideTargets(indexes.of("default"), { source: "shop", hidden: ["cart.js", "copy.js"] });
    const query = { repositories: ["other", "shop"], limit: 1 };
    const found = await Promise.all([
      index.search({ ...query, identifiers: [{ name: "basket", weight: 1 }] }),
      index.findDefinitions({ ...query, names: ["checkOut", "checkOutAgain", "priceOfBasket"] }),
      index.findFiles({ ...query, endings: ["cart", "copy", "prices"] }),
    ]);
    expect(found).toMatchObject(Array(3).fill([{ repository: "shop", path: "prices.js" }]));
    expect((await index.repositories()).map(({ name }) => name)).toEqual(["shop"]);
  }));
