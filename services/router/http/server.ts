import type { Router } from "#proto/router";
import { addTabbyDialect } from "../dialects/tabby.ts";
import { addTandemDialect } from "../dialects/tandem.ts";
import { addHealthRoutes } from "./health.ts";
import { type HttpServer, type Mount, type ShellOptions, startHttpShell } from "./shell.ts";

export type { HttpServer };

export type HttpOptions = Omit<ShellOptions, "hasKeys" | "mounts"> & {
  router: Router;
  /** They are outside the developers' keys, and guard themselves. */
  mounts?: Mount[] | undefined;
};

/** The router's port: the probes, every dialect behind the developers' keys, and the mounts. */
export function startHttpServer({ router, mounts = [], ...shell }: HttpOptions): Promise<HttpServer> {
  const probes: Mount = async (app) => addHealthRoutes(app, router);
  const dialects: Mount = async (app) => {
    addTandemDialect(app, router);
    addTabbyDialect(app, router, shell.version);
  };
  return startHttpShell({ ...shell, hasKeys: false, mounts: [probes, dialects, ...mounts] });
}
