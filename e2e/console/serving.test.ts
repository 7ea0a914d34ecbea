import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { adminKey } from "../testing/keyed-server.ts";
import { startAdminServer } from "./admin-server.ts";
import { expectPresentable, fill, follow, see, signIn, useBrowser } from "./browser.ts";

const open = useBrowser();

/** Serves `target` under /ai/, and nothing else. */
async function startProxy(target: () => string): Promise<string> {
  const proxy = createServer((incoming, response) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith("/ai/")) return void response.writeHead(404).end();
    const outgoing = request(target() + url.slice("/ai".length), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/ai`;
}

test("the page has a strict policy, its files are revalidated, and nothing else is served", async () => {
  const { url } = await startAdminServer();
  const policies = await Promise.all(
    [1, 2].map(async () => (await fetch(`${url}/console`)).headers.get("content-security-policy")),
  );
  expect(policies[0]).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self' 'nonce-[^']+';.*frame-ancestors 'none'/,
  );
  expect(policies[0]).not.toBe(policies[1]);

  const script = await fetch(`${url}/console/console.js`);
  expect(Object.fromEntries(script.headers)).toMatchObject({
    "content-encoding": "gzip",
    "x-content-type-options": "nosniff",
  });
  expect(await script.text()).toContain("licenses.txt");
  const headers = { "if-none-match": script.headers.get("etag") ?? "" };
  expect((await fetch(script.url, { headers })).status).toBe(304);
  expect((await fetch(`${url}/console/..%2F..%2Fpackage.json`)).status).toBe(404);

  const licenses = await (await fetch(`${url}/console/licenses.txt`)).text();
  for (const name of ["preact", "@codemirror/view", "@fontsource-variable/inter"])
    expect(licenses).toContain(`===== ${name} `);
});

test("under a proxy's path it signs in, fills in that URL, and remembers the theme", async (context) => {
  const outside: string = await startProxy(() => url);
  const { url } = await startAdminServer(outside);
  const page = await open(context, `${outside}/console?error=forbidden`);
  await see(page, "You signed in, but administer nothing here");
  await signIn(page, adminKey);
  await follow(page, "Editors");
  await fill(page, "A developer's key, to fill in below", "a-key");
  await page.getByRole("radio", { name: "JetBrains" }).check();
  await see(page, `endpoint = "${outside}" token = "a-key"`);
  await expectPresentable(page, "editors");

  await page.getByLabel("Dark").check();
  await page.reload();
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(13, 14, 18)");
});

test("under a path that the server was not told of, signing in says what to set", async (context) => {
  const { url } = await startAdminServer();
  const page = await open(context, `${await startProxy(() => url)}/`);
  await fill(page, "Admin key", adminKey);
  await page.keyboard.press("Enter");
  await see(page, "set TANDEM_PUBLIC_URL");
});
