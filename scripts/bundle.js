import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

/** Runs in the browser, so it is bundled, and the compiler writes nothing for it. */
export const browserFolder = "services/console/browser/";

const entries = { console: "main.tsx", theme: "theme.ts" };
const fonts = ["inter-latin-wght-normal.woff2", "jetbrains-mono-latin-wght-normal.woff2"];

/**
 * What the bundle consists of. The build removes every other file.
 * @param {string} root
 */
export function listBundle(root) {
  if (!existsSync(join(root, browserFolder, entries.console))) return [];
  const names = ["console.js", "console.css", "theme.js", "icon.svg", "licenses.txt", ...fonts];
  return names.map((name) => `dist/console/${name}`);
}

/**
 * The licence of each package that the bundle holds a part of.
 * @param {string} root
 * @param {string[]} inputs
 */
function gatherLicenses(root, inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((path) => {
    const folder = resolve(root, path);
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file)
      throw new Error(`${name} is in the console's bundle, but has no licence file to ship with it.`);
    return `===== ${name} ${version} =====\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  return `Tandem's console includes the following software and typefaces.\n\n${notices.join("\n")}`;
}

/** @param {string} root */
export async function bundleConsole(root) {
  const expected = listBundle(root);
  if (expected.length === 0) return;
  // Not imported above, because it may have been installed only a moment ago.
  const esbuild = await import("esbuild");
  const built = esbuild.build({
    absWorkingDir: root,
    entryPoints: [...Object.entries(entries), ["console", "console.css"], ["icon", "icon.svg"]].map(
      ([out = "", file]) => ({ in: browserFolder + file, out }),
    ),
    outdir: "dist/console",
    assetNames: "[name]",
    loader: { ".woff2": "file", ".svg": "copy" },
    conditions: ["tandem-source"],
    target: ["chrome123", "firefox121", "safari17.5"],
    banner: { js: "/*! Third-party licences: licenses.txt */" },
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  // The server may go on to run in this process, and should not keep esbuild's as a child.
  const { outputFiles, metafile } = await built.finally(() => esbuild.stop());
  const licenses = Buffer.from(gatherLicenses(root, Object.keys(metafile.inputs)));
  for (const { path, contents } of [
    ...outputFiles,
    { path: join(root, "dist/console/licenses.txt"), contents: licenses },
  ]) {
    const name = relative(root, path).replaceAll("\\", "/");
    if (!expected.includes(name)) throw new Error(`${name} is new to the bundle: add it to listBundle.`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
}
