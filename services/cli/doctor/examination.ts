import { surveyGpu } from "#services/pool/libraries/gpu";
import { thisHost } from "#services/pool/libraries/host";
import { installedLibraries } from "#services/pool/libraries/packages";
import { cpuQuota, readSystemFile } from "#services/pool/machine/cgroup";
import { manifest } from "../manifest.ts";
import { surveyMachine } from "../model-source.ts";
import type { Settings } from "../settings/table.ts";
import { check, type Finding } from "./finding.ts";
import { judgeCores, judgeDisk, judgeGpu, judgeMemory, judgeNode } from "./machine.ts";
import { judgeModel, judgeTrial } from "./model.ts";
import { judgePort } from "./port.ts";

/** Everything that `serve` depends on, the slowest check last. It fetches no model. */
export async function* examine(settings: Settings, signal: AbortSignal): AsyncGenerator<Finding> {
  const machine = await surveyMachine(settings);
  yield check("node", () => judgeNode(process.versions.node, manifest.engines.node));
  yield check("cores", () => judgeCores(machine.cores, cpuQuota(readSystemFile), settings.threads));
  yield check("memory", () => judgeMemory(machine.freeMemoryMb));
  yield check("gpu", async () => judgeGpu(await surveyGpu(thisHost), settings.device));
  yield check("libraries", () => ({ state: "ok", detail: installedLibraries(thisHost.platform) }));
  yield check("port", () => judgePort(settings.host, settings.port));

  const { stored, ...model }: Finding & { stored?: string } = await check("model", () =>
    judgeModel(settings, machine),
  );
  yield model;
  yield check("disk", () => judgeDisk(settings.modelsDir, !stored && model.state !== "failed"));
  yield check("completion", () =>
    stored
      ? judgeTrial({ ...settings, small: stored }, signal)
      : { state: "skipped", detail: "no model is on disk" },
  );
}
