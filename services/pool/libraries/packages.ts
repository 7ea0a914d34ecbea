import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { TandemError } from "#proto/errors";
import type { Backend } from "./gpu.ts";

/** The same release as the optional dependencies: the bindings' struct layouts belong to it. */
export const release = "3.21.1";
export const scope = "@node-llama-cpp";

export type LibraryPackage = {
  name: string;
  integrity: string;
  /** The folder in the package that holds the libraries. */
  folder: string;
};

/** Without `withInstalled`, the first package brings its own libllama and CPU backends. */
export type GpuBuild = { packages: LibraryPackage[]; withInstalled?: boolean };
export type GpuBuilds = Record<string, Partial<Record<Backend, GpuBuild>>>;

function gpuPackage(name: string, sha512: string): LibraryPackage {
  return { name, integrity: `sha512-${sha512}`, folder: `bins/${name.replace(/-ext$/, "/fallback")}` };
}

const windowsCuda = gpuPackage(
  "win-x64-cuda",
  "PLz70neFEMkQTlmJqG1ujUtCSgHasLPMxQ9rLkqQVmZYAXqkRj+45TIHCjdn3XqUeaoun0vrO9rRaxZ8NVq9jg==",
);

/**
 * A `-cuda-ext` package is only the CUDA backend, built for version 12. On Linux it needs nothing that the installed
 * CPU package lacks. On Windows the CUDA package has a different ggml-base, so that one goes with it.
 */
export const gpuBuilds: GpuBuilds = {
  "linux-x64": {
    cuda13: {
      packages: [
        gpuPackage(
          "linux-x64-cuda",
          "idsE55VoD/FbvLhnBC9krUJaUoC0XnebseAAnCpm/brKf61HEbu+idgbb5eN6mxkjLSrHtILprJ0nDcUJjVrFg==",
        ),
      ],
    },
    cuda12: {
      packages: [
        gpuPackage(
          "linux-x64-cuda-ext",
          "1PuURowccBcks3CCoMe1mTHh5vD0V5bFHMUEgtbI/OSDjpP+Pdbn+lf42CGUrepTzR8kCH1HovQ7d8q6/vuIKA==",
        ),
      ],
      withInstalled: true,
    },
    vulkan: {
      packages: [
        gpuPackage(
          "linux-x64-vulkan",
          "flEeSzONQ6OIm5bYKLQf4eEnBzcC5WugFbyPUwkCqyyOFZ8pH0H9ulQ7ZNDLSIczeKneMRJornlyY1Hq7d3GDA==",
        ),
      ],
    },
  },
  "win32-x64": {
    cuda13: { packages: [windowsCuda] },
    cuda12: {
      packages: [
        windowsCuda,
        gpuPackage(
          "win-x64-cuda-ext",
          "L2MxLVEYPDDe4O8EDWPmX6brldc9+Vt9hNoT/anj3pSnmrjkQcmaoKhHs6oP5qhEhb5Uog0rj6lgzNGtJO3p9Q==",
        ),
      ],
    },
    vulkan: {
      packages: [
        gpuPackage(
          "win-x64-vulkan",
          "HJ237Azh5m4Sz+w3A1IU/fYLaSDOocskcfn2ILTgqTuuORCB86EMnu3Yt/XsNhRHTtEiwz1Q/E0mO4PLIbZLAA==",
        ),
      ],
    },
  },
};

const installedByPlatform: Record<string, string> = {
  "linux-x64": "linux-x64",
  "linux-arm64": "linux-arm64",
  "darwin-arm64": "mac-arm64-metal",
  "darwin-x64": "mac-x64",
  "win32-x64": "win-x64",
  "win32-arm64": "win-arm64",
};

/** The folder of the CPU (on Apple silicon, also Metal) libraries, which npm installs as an optional dependency. */
export function installedLibraries(platform: string): string {
  const name = installedByPlatform[platform];
  if (!name) throw new TandemError("engine-unavailable", `libllama has no build for ${platform}.`);
  const missing = (cause?: unknown): TandemError =>
    new TandemError(
      "engine-unavailable",
      `${scope}/${name}, which holds libllama, is not installed. Install again with "npm install --include=optional". On Linux it needs glibc, so not Alpine.`,
      { cause },
    );
  let entry: string;
  try {
    entry = createRequire(import.meta.url).resolve(`${scope}/${name}`);
  } catch (cause) {
    throw missing(cause);
  }
  const folder = join(dirname(entry), "..", "bins", name);
  if (!existsSync(folder)) throw missing();
  return folder;
}
