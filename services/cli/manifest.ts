import { createRequire } from "node:module";

export const manifest: { version: string; engines: { node: string } } = createRequire(import.meta.url)(
  "#package.json",
);
