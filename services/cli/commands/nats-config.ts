import type { Command } from "commander";
import { print, printJson } from "../terminal/output.ts";

export function addNatsConfigCommand(program: Command): void {
  program
    .command("nats-config")
    .description(
      "Print nats-server's authorization block: a user for each role, with only the subjects it needs",
    )
    .option("--json", "Print each role's subjects instead, as for a server that uses JWTs")
    .action(async ({ json }: { json?: true }) => {
      const { authorizationBlock, permissionsOf } = await import("#infra/nats/permissions");
      const { roleNames } = await import("#proto/bus/subjects");
      if (json) printJson(Object.fromEntries(roleNames.map((role) => [role, permissionsOf(role)])));
      else print(authorizationBlock());
    });
}
