import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { OutcomeName, UsageEvent } from "#proto/usage";
import { adminKey } from "../testing/keyed-server.ts";
import { startAdminServer } from "./admin-server.ts";
import { eventually, expectPresentable, fill, press, rowsOf, see, signIn, useBrowser } from "./browser.ts";

const open = useBrowser();
const hostile = "=cmd|<b>bold</b>";
const outcomes: OutcomeName[] = [
  "explicit-accepted",
  "explicit-partial",
  "explicit-rejected",
  "inferred-accepted",
  "inferred-rejected",
  "unknown",
];
const large = { calls: 1, promptTokens: 90, cachedTokens: 0, outputTokens: 10, engineMs: 50 };
const dayOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

/** Each developer has six requests, one with each outcome. The first calls the large tier. */
const dayOfWork = (atMs: number, users: string[]): UsageEvent[] =>
  users.flatMap((user) =>
    outcomes.flatMap((outcome, index): UsageEvent[] => {
      const id = `${atMs} ${user} ${index}`;
      const head = {
        atMs,
        tenant: "default",
        user,
        language: index < 4 ? "python" : "go",
        source: "small",
      } as const;
      const answer = {
        dialect: "tandem",
        reason: "confident",
        latencyMs: 100 * (index + 1),
        answered: true,
        cancelled: false,
      };
      return [
        { ...head, ...answer, id, kind: "completion", ...(index === 0 && { large }) },
        { ...head, id: `${id} outcome`, kind: "outcome", completion: id, outcome },
      ];
    }),
  );

test("the overview shows the ledger's figures in charts, tables and a CSV file", async (context) => {
  const { url, control } = await startAdminServer();
  const page = await open(context, `${url}/console/#/overview`);
  await signIn(page, adminKey);
  await see(page, "No completions in this range");

  const [yesterday = 0, dayBefore = 0, longAgo = 0] = [1, 2, 20].map(
    (days) => Date.now() - days * 86_400_000,
  );
  const events = [
    ...dayOfWork(yesterday, [hostile, "one@example.com"]),
    ...dayOfWork(dayBefore, [hostile]),
    ...dayOfWork(longAgo, ["two@example.com"]),
  ];
  await control.ledger.record({ events }, context.signal);
  await page.getByLabel("7 days").check();
  await eventually(() => page.locator(".totals b").allInnerTexts()).toEqual([
    "18",
    "2",
    expect.stringMatching(/^[34]\d\d ms$/),
    "16.7%",
    "66.7%",
    "50%",
  ]);
  await eventually(async () =>
    (await rowsOf(page, "Usage, the busiest first")).map((cells) => cells.slice(0, 2)),
  ).toEqual([
    [hostile, "12"],
    ["one@example.com", "6"],
  ]);

  const acceptance = page.getByRole("slider", { name: "Acceptance by day" });
  await acceptance.press("ArrowLeft");
  await eventually(() => acceptance.getAttribute("aria-valuetext")).toMatch(
    /Explicit accepts 4, Explicit rejects 2, Inferred accepts 2, Inferred rejects 2, Unknown 2$/,
  );
  await expectPresentable(page, "overview");
  await page.getByRole("region", { name: "Active users" }).getByLabel("Table").check();
  expect((await rowsOf(page, "Active users by day")).map((cells) => cells[1]).join()).toBe("0,2,1,0,0,0,0");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download CSV")]);
  expect(readFileSync(await download.path(), "utf8")).toContain(`${dayOf(yesterday)},'${hostile},6,`);

  await page.getByLabel("Custom").check();
  await fill(page, "Last day", dayOf(longAgo));
  await see(page, "The first day is after the last.");
  await fill(page, "First day", dayOf(longAgo));
  await page.getByRole("radio", { name: "Language" }).check();
  await eventually(async () =>
    (await rowsOf(page, "Usage, the busiest first")).map((cells) => cells.slice(0, 2).join()),
  ).toEqual(["python,4", "go,2"]);
});
