import type { Command } from "commander";
import { suggest } from "../settings/spelling.ts";
import { addAdminFlags } from "./client.ts";

/** The flags belong to the parent, so that they may come before or after the action. */
export function addAdminCommand(program: Command, name: string, description: string): Command {
  const command = program.command(name).description(description).option("--json", "Print the result as JSON");
  return addAdminFlags(command).configureHelp({ showGlobalOptions: true });
}

/**
 * For after the actions have been added.
 * Commander's default command would take a misspelt action for an argument, and never name it.
 */
export function setDefaultAction(parent: Command, run: () => Promise<void>): void {
  parent.allowExcessArguments().action(() => {
    const [action] = parent.args;
    if (action === undefined) return run();
    const names = parent.commands.map((command) => command.name());
    const hint = suggest(action, names) || ` Use one of ${names.join(", ")}.`;
    return parent.error(`error: unknown command '${parent.name()} ${action}'.${hint}`);
  });
}
