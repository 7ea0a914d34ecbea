import { expect, it } from "vitest";
import { splitCredentials } from "./credentials.ts";
import { reachOf } from "./rules.ts";

const place = "example.com:8443/r.git";

it.each([
  ["", undefined, undefined],
  ["me:a%2Fb@", undefined, { user: "me", password: "a/b" }],
  ["me:p@:ss#100%@", undefined, { user: "me", password: "p@:ss#100%" }],
  ["secret@", undefined, { user: "secret", password: "" }],
  ["", "secret\n", { user: "x-access-token", password: "secret" }],
  ["me@", "secret", { user: "me", password: "secret" }],
])("takes %j out of a URL, with the token %j", (login, token, credentials) => {
  expect(splitCredentials({ url: `https://${login}${place}`, token })).toEqual({
    url: `https://${place}`,
    credentials,
  });
});

it("refuses a password that would pass for a path, and two passwords", () => {
  expect(() => splitCredentials({ url: `https://me:12/34@${place}` })).toThrow("%2F");
  expect(() => splitCredentials({ url: `https://me:a@${place}`, token: "b" })).toThrow("not both");
});

it("refuses an allowed host that could never match", () => {
  const rules = (...hosts: string[]) => ({ roots: [], hosts, refreshMinutes: 0 });
  expect(reachOf(rules("git", "*.example.com", "10.0.0.0/8", "::1")).hosts).toHaveLength(4);
  for (const host of ["git.example.com:443", "https://example.com", "10.0.0.0/33", "*"])
    expect(() => reachOf(rules(host))).toThrow("is not a name, an address or a network");
});
