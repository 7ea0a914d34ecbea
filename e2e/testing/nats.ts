import { randomBytes } from "node:crypto";
import type { TestContext } from "vitest";
import { type Bus, type BusOptions, openBus } from "#infra/nats/bus";
import { authorizationBlock, passwordVariableOf } from "#infra/nats/permissions";
import { type RoleName, roleNames } from "#proto/bus/subjects";
import { createNats, natsProgram } from "../../scripts/programs/nats.js";
import { scratchFolder } from "./folders.ts";
import { closedPort } from "./ports.ts";
import { requireProgram } from "./programs.ts";

export type NatsOptions = {
  /** Adds what `tandem nats-config` prints, with a password for each role. */
  permissions?: boolean;
  /** More of the server's configuration file. */
  config?: string;
};

export type Nats = {
  url: string;
  /** Undefined without `permissions`. */
  passwordOf(role: RoleName): string | undefined;
  /** A bus that is connected as this role. `close` closes it too. */
  connect(role: RoleName, options?: Partial<BusOptions>): Promise<Bus>;
  /** The same, still connecting. */
  open(role: RoleName, options?: Partial<BusOptions>): Bus;
  /** The port and the streams stay for `start`. Default: SIGTERM. */
  stop(signal?: NodeJS.Signals): Promise<void>;
  start(): Promise<void>;
  /** Replaces the whole configuration, from the next start. */
  configure(config: string): void;
  pid(): number | undefined;
  /** The end of the server's log, where it names each subject that it refused. */
  log(): string;
  close(): Promise<void>;
};

/** A real server with JetStream on a loopback port. The caller closes it. */
export async function startNats(
  context: Pick<TestContext, "skip">,
  options: NatsOptions = {},
): Promise<Nats> {
  const path = await requireProgram(context, natsProgram);
  const secured = options.permissions ? roleNames : [];
  // The server reads a variable as a value of its configuration, so one that starts with a digit is a number.
  const env = Object.fromEntries(
    secured.map((role) => [passwordVariableOf(role), `p${randomBytes(12).toString("hex")}`]),
  );
  const config = [options.permissions ? authorizationBlock() : "", options.config ?? ""].join("\n");
  const server = createNats(path, { folder: scratchFolder(), port: await closedPort(), config, env });
  const passwordOf = (role: RoleName): string | undefined => env[passwordVariableOf(role)];
  const buses: Bus[] = [];

  const open: Nats["open"] = (role, overrides) => {
    const password = passwordOf(role);
    const credentials = password ? { user: role, password } : undefined;
    const bus = openBus({ servers: [server.url], role, credentials, say: () => {}, ...overrides });
    buses.push(bus);
    return bus;
  };

  await server.start();
  return {
    ...server,
    passwordOf,
    open,
    async connect(role, overrides) {
      const bus = open(role, overrides);
      await bus.connection();
      return bus;
    },
    async close() {
      await Promise.all(buses.map((bus) => bus.close()));
      await server.stop();
    },
  };
}
