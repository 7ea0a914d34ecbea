import { resolve } from "node:path";
import { TandemError } from "#proto/errors";
import type { OnProgress } from "../models/progress.ts";
import { explainDiskFault } from "../models/transfer/disk.ts";
import { parseEndpoint } from "../models/transfer/endpoint.ts";
import { surveyGpu } from "./gpu.ts";
import { type Host, thisHost } from "./host.ts";
import { type GpuBuilds, gpuBuilds, installedLibraries } from "./packages.ts";
import { ensurePackage } from "./unpacking.ts";

export type LibraryRequest = {
  device: "auto" | "cpu" | "gpu";
  /** Where fetched GPU libraries are kept. */
  directory: string;
  /** By default, the registry that npm is set to use. */
  registryUrl?: string | undefined;
  onProgress?: OnProgress | undefined;
  say: (message: string) => void;
  host?: Host;
  builds?: GpuBuilds;
};

/** The folders that hold libllama and its backends, the one with libllama first. */
export async function locateLibraries(request: LibraryRequest, signal?: AbortSignal): Promise<string[]> {
  const { device, say, onProgress, host = thisHost, builds = gpuBuilds } = request;
  const installed = (): string[] => [installedLibraries(host.platform)];
  const withoutGpu = (why: string, cause?: TandemError): string[] => {
    if (device === "gpu") {
      const code = cause?.code === "disk-full" ? cause.code : "engine-unavailable";
      throw new TandemError(code, `A GPU was asked for, but ${why}`, { cause });
    }
    say(`Using the CPU, because ${why}`);
    return installed();
  };
  if (device === "cpu") return installed();

  const survey = await surveyGpu(host);
  if (survey.state === "absent") return device === "auto" ? installed() : withoutGpu("none was found.");
  if (survey.state === "unusable") return withoutGpu(`${survey.why}.`);
  if (survey.integrated && device === "auto") return installed();
  const build = builds[host.platform]?.[survey.backend];
  if (!build) return installed();

  const directory = resolve(request.directory);
  const registryUrl = async (): Promise<string> => {
    const url = request.registryUrl ?? (await host.run("npm", ["config", "get", "registry"]));
    if (url) return parseEndpoint("the package registry", url);
    throw new TandemError(
      "invalid-setting",
      'No package registry is set, and "npm config get registry" named none.',
    );
  };
  try {
    const folders = build.withInstalled ? installed() : [];
    for (const item of build.packages) {
      folders.push(await ensurePackage(item, { directory, registryUrl, onProgress }, signal));
    }
    return folders;
  } catch (error) {
    const cause = explainDiskFault(error, directory);
    if (!(cause instanceof TandemError)) throw cause;
    return withoutGpu(`the libraries for ${survey.gpu.name} could not be fetched. ${cause.message}`, cause);
  }
}
