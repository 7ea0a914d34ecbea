import { expect, test } from "vitest";
import { httpUrl, requireLoopback } from "./address.ts";

test.each(["127.0.0.1", "127.8.9.1", "::1", "localhost", "LOCALHOST"])("%s is loopback", (host) => {
  expect(() => requireLoopback(host)).not.toThrow();
});

test.each(["0.0.0.0", "::", "192.0.2.1", "127.0.0.1.example.test", "example.test", ""])(
  '"%s" is refused',
  (host) => {
    expect(() => requireLoopback(host)).toThrow(`Refusing to listen on ${host}: without keys`);
  },
);

test("an IPv6 address is bracketed in a URL", () => {
  expect(httpUrl("::1", 8080)).toBe("http://[::1]:8080");
});
