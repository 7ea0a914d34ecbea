import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { GpuSurvey } from "#services/pool/libraries/gpu";
import { formatBytes } from "#services/pool/models/progress";
import type { Settings } from "../settings/table.ts";
import type { Verdict } from "./finding.ts";

/** What the smallest preset needs, with a margin. */
const least = { memoryMb: 700, diskBytes: 500e6 };

/** `range` is the manifest's, of the form `>=20.19`. */
export function judgeNode(version: string, range: string): Verdict {
  const oldest = range.replace(">=", "");
  return version.localeCompare(oldest, "en", { numeric: true }) >= 0
    ? { state: "ok", detail: version }
    : { state: "failed", detail: `${version}, but Tandem needs ${oldest} or later` };
}

export function judgeCores(cores: number, quota: number, threads: number | undefined): Verdict {
  const detail = `${cores} usable${Number.isFinite(quota) ? `, under a cgroup limit of ${quota}` : ""}`;
  if (threads === undefined || threads <= cores) return { state: "ok", detail };
  return {
    state: "warning",
    detail: `${detail}, but threads is ${threads}: more threads than cores are far slower`,
  };
}

export function judgeMemory(freeMb: number): Verdict {
  const detail = `${formatBytes(freeMb * 2 ** 20)} free`;
  return freeMb >= least.memoryMb
    ? { state: "ok", detail }
    : { state: "warning", detail: `${detail}, which is tight even for the tiny preset` };
}

/** A full or read-only disk matters only when there is something to fetch. */
export function judgeDisk(directory: string, mustFetch: boolean): Verdict {
  const trouble = mustFetch ? "failed" : "warning";
  let folder = directory;
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) return { state: trouble, detail: `${folder} is not a folder` };
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    return { state: trouble, detail: `${folder} cannot be written to` };
  }
  const { bavail, bsize } = statfsSync(folder);
  const detail = `${formatBytes(bavail * bsize)} free for ${directory}`;
  return bavail * bsize >= least.diskBytes
    ? { state: "ok", detail }
    : { state: trouble, detail: `${detail}, too little to fetch a model` };
}

export function judgeGpu(survey: GpuSurvey, device: Settings["device"]): Verdict {
  if (device === "cpu") return { state: "skipped", detail: "device is cpu" };
  if (survey.state === "usable") {
    const unused =
      survey.integrated && device === "auto" ? "; integrated, so used only when device is gpu" : "";
    return { state: "ok", detail: `${survey.gpu.name} (${survey.backend})${unused}` };
  }
  const why = survey.state === "absent" ? "none found" : survey.why;
  if (device === "gpu") return { state: "failed", detail: `${why}, but device is gpu` };
  return { state: survey.state === "absent" ? "ok" : "warning", detail: `${why}, so the CPU is used` };
}
