import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./checkout.js";

/** @param {string} folder */
function installedVersion(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).version;
  } catch {
    return undefined;
  }
}

/**
 * The locked packages that are absent or of another version. Optional ones may be meant for another platform.
 * @param {string} root
 * @param {{dev: boolean}} wanted
 */
export function findMissingPackages(root, { dev }) {
  /** @type {Record<string, {version?: string, dev?: boolean, optional?: boolean, devOptional?: boolean}>} */
  const packages = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")).packages;
  return Object.entries(packages)
    .filter(
      ([path, locked]) => path !== "" && !locked.optional && (dev || !(locked.dev || locked.devOptional)),
    )
    .filter(([path, locked]) => installedVersion(join(root, path)) !== locked.version)
    .map(([path]) => path);
}

/**
 * @param {string} root
 * @param {{dev: boolean}} wanted
 */
export async function ensureInstalled(root, wanted) {
  if (findMissingPackages(root, wanted).length === 0) return;
  console.error("Installing dependencies...");
  const args = [
    "ci",
    // NODE_ENV=production would leave the compiler out.
    "--include=dev",
    "--include=optional",
    // `prepare` would come back here, and the native packages are prebuilt.
    "--ignore-scripts",
    // An outer `npm install -g` or `npm pack --dry-run` hands its flags down through the environment.
    "--global=false",
    "--dry-run=false",
    "--no-audit",
    "--no-fund",
  ];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js")) await run(process.execPath, [npm, ...args], { cwd: root });
  else await run("npm", args, { cwd: root, shell: process.platform === "win32" });
}
