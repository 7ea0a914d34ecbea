import { expect, it } from "vitest";
import { isPublic, mayReach } from "./addresses.ts";
import { pinHost } from "./host.ts";
import { checkBranch, readUrl } from "./location.ts";

// Nothing here opens a socket: the addresses are only classified.
const [publicV4, publicV6] = ["93.184.215.14", "2606:2800:21f:cb07:6820:80da:af6b:8b2c"];
const pin = (url: string, answers: string[] = [], allowed: string[] = []) =>
  pinHost(readUrl(url), allowed, async () => answers);

it("takes only global unicast addresses for public", () => {
  const internal =
    `0.0.0.0 127.8.8.8 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::a00:1
    64:ff9b::a00:1 2002:a00:1:: 2001::1 nonsense`.split(/\s+/);
  expect(internal.filter(isPublic)).toEqual([]);
  expect([publicV4, publicV6, `::ffff:${publicV4}`].map(isPublic)).toEqual([true, true, true]);
});

it.each([
  "2130706433",
  "0x7f000001",
  "0177.0.0.1",
  "127.1",
  "127.0.0.1.",
  "%31%32%37.0.0.1",
  "①②⑦.0.0.1",
  "0",
  "[::ffff:127.0.0.1]",
  "LOCALHOST.",
  "a.localhost",
])("sees that the host %s is internal", (host) =>
  expect(pin(`http://${host}/r`, [publicV4])).rejects.toThrow("has an internal address"),
);

it("pins a name to its addresses, all of which must pass", async () => {
  const url = "https://git.example.com/r";
  expect(await pin(url, [publicV4, publicV6])).toEqual([publicV4, publicV6]);
  await expect(pin(url, [publicV4, "10.0.0.1"])).rejects.toThrow("TANDEM_REPOSITORY_HOSTS");
  await expect(pin(url, [])).rejects.toThrow("git.example.com cannot be found");
  expect(mayReach("git.example.com", [publicV4], [], [publicV4])).toBe(false);
});

it.each([
  ["Git.Example.com", true],
  ["*.example.com", true],
  ["10.0.0.0/8", true],
  ["10.0.0.1", true],
  ["example.com", false],
  ["*.ample.com", false],
  ["10.0.1.0/24", false],
  ["fd00::/8", false],
])("with %s allowed, reaching git.example.com at 10.0.0.1 is %s", (entry, isAllowed) => {
  for (const address of ["10.0.0.1", "::ffff:10.0.0.1"])
    expect(mayReach("git.example.com", [address], [entry], [])).toBe(isAllowed);
});

it.each([
  ["/srv/git/r", "must start with"],
  ["ext::true", "must start with"],
  ["--upload-pack=true", "must start with"],
  ["git://example.com/r", "must start with"],
  ["git@example.com:r.git", "not fetched over ssh"],
  ["ssh://example.com/r", "not fetched over ssh"],
  ["https://example.com\\@example.org/r", "malformed"],
  ["https://example.com/r\n", "malformed"],
  ["https://{a,b}.example.com/r", "malformed"],
  ["https://example.com/r?token=a", "query"],
  ["file://example.com/r", "names no host"],
])("refuses the URL %j", (url, cause) => expect(() => readUrl(url)).toThrow(cause));

it("takes branches' names, and no option, refspec or revision", () => {
  for (const name of ["main", "release/1.2", "größe", "a@b"]) checkBranch(name);
  for (const name of [
    "--upload-pack=true",
    "a:b",
    "a*",
    "main~1",
    "a@{1}",
    "../a",
    "a b",
    "a\nb",
    "a/",
    "a.lock",
  ])
    expect(() => checkBranch(name)).toThrow("cannot be the name of a branch");
});
