import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { adminKey, clientOf } from "../testing/keyed-server.ts";
import { startAdminServer } from "./admin-server.ts";
import {
  eventually,
  expectPresentable,
  fill,
  follow,
  press,
  rowsOf,
  see,
  signIn,
  useBrowser,
} from "./browser.ts";

const open = useBrowser();
const hostile = `<img src=x onerror=alert(1)>"'&amp;`;

test("the operator creates a tenant, sets its policy, suspends it and deletes it", async (context) => {
  const { url, operator } = await startAdminServer();
  const page = await open(context, `${url}/console/#/tenants`, [400, 401]);
  await fill(page, "Admin key", "not-the-key");
  await press(page, "Sign in");
  await see(page, "neither the admin key");
  await signIn(page, adminKey);

  await press(page, "New tenant");
  await fill(page, "Name", hostile);
  await press(page, "Create tenant");
  await see(page, "must be 1 to 63 letters");
  await fill(page, "Name", "acme");
  await press(page, "Create tenant");
  await see(page, "No keys yet");

  await follow(page, "Settings");
  await fill(page, "Excluded paths", "vendor/\n*.{a,b}\n");
  await fill(page, "Requests a minute", "600");
  await fill(page, "Budget", "5000");
  await page.getByLabel("Counted in").selectOption("tokens");
  await fill(page, "Identities", "group:leads");
  await press(page, "Save changes");
  await see(page, "0 of 5,000 tokens used this month");
  await expectPresentable(page, "settings");
  await press(page, "Suspend");
  await press(page, "Suspend tenant");
  await see(page, "This tenant is suspended");
  expect(await operator.tenants("GET", "/acme")).toMatchObject({
    suspended: true,
    admins: ["group:leads"],
    policy: {
      excludedPaths: ["vendor/", "*.{a,b}"],
      requestsPerMinute: 600,
      concurrency: null,
      largeBudget: { amount: 5000, unit: "tokens", period: "month" },
    },
  });
  await follow(page, "Tenants");
  await see(page, "5,000 tokens a month");
  await expectPresentable(page, "tenants");

  await follow(page, "acme");
  await press(page, "Delete");
  await fill(page, "Type its name to confirm", "acne");
  await press(page, "Delete tenant");
  await see(page, "That is not its name");
  await fill(page, "Type its name to confirm", "acme");
  await press(page, "Delete tenant");
  await eventually(async () => (await rowsOf(page, "Tenants")).map(([name]) => name)).toEqual(["default"]);

  await follow(page, "Audit log");
  await page.getByLabel("All tenants").check();
  await page.getByRole("searchbox").fill("tenant.");
  await eventually(async () => (await rowsOf(page, "Audit log")).map((cells) => cells[2])).toEqual(
    ["delete", "suspend", "admins", "policy", "create"].map((verb) => `tenant.${verb}`),
  );
  await expectPresentable(page, "audit");
});

test("keys are imported, paged, issued, rotated and revoked, and a hostile name stays text", async (context) => {
  const { url } = await startAdminServer();
  const page = await open(context, `${url}/console/#/keys`);
  await signIn(page, adminKey);

  await press(page, "Import CSV");
  const users = ["=1+1", ...Array.from({ length: 29 }, (_, index) => `dev${index}@example.com`)];
  const buffer = Buffer.from(`\uFEFFEmail,Équipe\r\n${users.join(",a\r\n")},a\r\n`, "utf16le");
  await page.getByLabel("CSV file").setInputFiles({ name: "team.csv", mimeType: "text/csv", buffer });
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Issue keys")]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^\uFEFFuser,key,.*\r\n'=1\+1,\S{30}/);
  await see(page, "30 keys issued");
  await see(page, 'Columns that were not used: "Équipe".');
  await press(page, "Done");
  await see(page, "1–25 of 30");
  await press(page, "Next");
  await see(page, "26–30 of 30");

  await page.getByRole("searchbox").fill("<img");
  await see(page, "No key matches");
  await press(page, "Issue a key");
  await fill(page, "User", hostile);
  await page.getByLabel("Tenant admin").check();
  await expectPresentable(page, "issue-key");
  await press(page, "Issue key");
  await press(page, "Copy Key");
  await see(page, "Copied");
  const first = await page.evaluate<string>("navigator.clipboard.readText()");
  const statusWith = async (key: string) =>
    (await clientOf(url, key).send("GET", "/tandem/v1/admin/tenants")).status;
  expect(await statusWith(first)).toBe(200);
  await page.keyboard.press("Escape");
  await eventually(() => page.evaluate("document.activeElement.textContent.trim()")).toBe("Issue a key");
  expect(await page.content()).not.toContain(first);
  await eventually(async () => (await rowsOf(page, "Keys"))[0]?.slice(0, 3)).toEqual([
    `${hostile} Admin`,
    `…${first.slice(-4)}`,
    "Active",
  ]);

  await press(page, `Rotate ${hostile}`);
  await page.getByLabel("The old key keeps working for").selectOption("No time at all");
  await press(page, "Rotate key");
  const second = await page.locator("dialog pre").innerText();
  expect([await statusWith(first), await statusWith(second)]).toEqual([401, 200]);
  await press(page, "Done");
  await see(page, "1–2 of 2");
  await press(page, `Revoke ${hostile}`);
  await press(page, "Revoke key");
  await see(page, "The key is revoked");
  expect(await statusWith(second)).toBe(401);
  await page.getByRole("searchbox").fill("m");
  await see(page, "1–25 of");
  await expectPresentable(page, "keys");
});

test("a tenant's admin is offered only their own, and is asked to sign in when the session ends", async (context) => {
  const { url, operator } = await startAdminServer();
  for (const id of ["acme", "globex"]) await operator.tenants("POST", "", { id });
  const lead = await operator.issue("globex", { user: hostile, admin: true });
  const page = await open(context, `${url}/console/#/settings`, [401]);
  await signIn(page, lead.key);

  await fill(page, "Excluded languages", "python, go");
  await press(page, "Save changes");
  await see(page, "Saved.");
  expect((await operator.tenants("GET", "/globex")).policy.excludedLanguages).toEqual(["python", "go"]);
  expect(await page.getByLabel("Requests a minute").isDisabled()).toBe(true);
  expect(await page.getByRole("button", { name: /Suspend|Delete/ }).count()).toBe(0);
  expect(await page.getByRole("link", { name: "Tenants" }).count()).toBe(0);
  await press(page, "Tenant globex");
  await eventually(() => page.getByRole("dialog").getByRole("link").allInnerTexts()).toEqual(["globex"]);
  await expectPresentable(page, "picker");
  await press(page, "Close");

  await operator.tenants("DELETE", `/globex/keys/${lead.id}`);
  await follow(page, "Keys");
  await see(page, "Your session has ended");
  await signIn(page, adminKey);
  await see(page, "Revoked");
  await press(page, "Sign out");
  await see(page, "Sign in to Tandem");
  await page.reload();
  await see(page, "Sign in to Tandem");
});
