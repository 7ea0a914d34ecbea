import { createHash } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { checkout } from "../../../scripts/checkout.js";

/**
 * Compiles a TypeScript program of e2e/ for Node 20, and returns its path. The product is left out of the bundle:
 * the program runs the build in dist/, as `tandem` does.
 * @param {string} entry Relative to the checkout.
 */
export async function bundleProgram(entry) {
  const { build } = await import("esbuild");
  /** @param {string} path */
  const outside = (path) => ({ path: pathToFileURL(path).href, external: true });
  const { outputFiles } = await build({
    entryPoints: [join(checkout, entry)],
    platform: "node",
    target: "node20",
    format: "esm",
    packages: "external",
    bundle: true,
    write: false,
    plugins: [
      {
        name: "built-product",
        setup({ onResolve }) {
          onResolve({ filter: /^#/ }, ({ path }) => outside(join(checkout, "dist", `${path.slice(1)}.js`)));
          onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => outside(resolve(resolveDir, path)));
        },
      },
    ],
  });
  const text = outputFiles.map((file) => file.text).join("");
  // Packages resolve from here. Tests that run side by side write the same file, so it is put in place whole.
  const folder = join(checkout, "node_modules/.cache/tandem-programs");
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 12);
  const file = join(folder, `${basename(entry, ".ts")}-${digest}.mjs`);
  await mkdir(folder, { recursive: true });
  await writeFile(`${file}.${process.pid}`, text);
  await rename(`${file}.${process.pid}`, file);
  return file;
}
