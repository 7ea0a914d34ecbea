import { expect, test, vi } from "vitest";
import { startScriptedServer, suggesting } from "../services/lsp/testing/scripted-server.ts";
import { requireNeovim, typeInNeovim } from "./testing/neovim.ts";
import { installTimeoutMs } from "./testing/programs.ts";
import { useServer } from "./testing/shared-server.ts";

const server = useServer();
vi.setConfig({ testTimeout: installTimeoutMs });

test("the documented lines show the model's ghost text, Tab accepts it, and the server counts that", async (context) => {
  const nvim = await requireNeovim(context);
  const text = "function add(a, b) {\n  \n}\n";
  const { ghost, saved } = await typeInNeovim(nvim, server(), {
    name: "add.js",
    text,
    line: 2,
    typed: "ret",
  });
  expect(ghost).toBe("urn a + b;");
  expect(saved).toBe("function add(a, b) {\n  return a + b;\n}\n\tend\n");
  expect((await server().status()).outcomes.explicit).toEqual({ accepted: 1, partial: 0, rejected: 0 });
});

test("several lines land after astral characters in a CRLF file, with a key that needs escaping", async (context) => {
  const nvim = await requireNeovim(context);
  const scripted = await startScriptedServer();
  scripted.answer = suggesting("= [\r\n]");
  const key = `k"\\'$(x)]]`;
  const typing = { name: "sum.txt", text: "first\r\n总价 𐐀\r\n", line: 2, typed: "x " };
  const { ghost, saved } = await typeInNeovim(nvim, { url: scripted.url, key }, typing);
  expect(scripted.requests).toContainEqual(
    expect.objectContaining({ prefix: "first\r\n总价 𐐀x ", suffix: "\r\n" }),
  );
  expect(ghost).toBe("= [\n]");
  expect(saved).toBe("first\r\n总价 𐐀x = [\r\n]\r\n\tend\r\n");
  expect(new Set(scripted.authorizations)).toEqual(new Set([`Bearer ${key}`]));
  expect(scripted.feedback).toEqual([{ id: "cmpl-1", outcome: "accepted" }]);
});
