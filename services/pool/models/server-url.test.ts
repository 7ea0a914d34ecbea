import { expect, test } from "vitest";
import { isServerUrl, parseServerUrl } from "./server-url.ts";

test.each([
  ["http://gpu.example.com:8000", "http://gpu.example.com:8000"],
  ["http://gpu.example.com:8000/v1/", "http://gpu.example.com:8000"],
  ["HTTPS://example.com/coder/v1/completions", "https://example.com/coder"],
  ["http://v1", "http://v1"],
])("the routes of %s start at %s", (spec, base) => {
  expect(isServerUrl(spec)).toBe(true);
  expect(parseServerUrl(spec)).toBe(base);
});

test.each([
  ["http://me:hush@example.com", /TANDEM_VLLM_KEY/],
  ["http://example.com/?key=hush", /TANDEM_VLLM_KEY/],
  ["http://hush:port", /not valid/],
  ["https://example.com/hush.gguf", /give its path/],
])("%s is refused, and not repeated", (spec, advice) => {
  expect(() => parseServerUrl(spec)).toThrow(advice);
  expect(() => parseServerUrl(spec)).not.toThrow(/hush/);
});

test("a page on the hub is no server", () => {
  expect(isServerUrl("https://huggingface.co/OWNER/NAME")).toBe(false);
});
