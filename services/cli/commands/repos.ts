import { type Command, InvalidArgumentError } from "commander";
import type { Flags } from "../repos/flags.ts";
import { addSettingFlags } from "../settings/flags.ts";
import { suggest } from "../settings/spelling.ts";
import { interruptibly } from "../terminal/interruption.ts";

const changing = () => import("../repos/changing.ts");
const reading = () => import("../repos/reading.ts");
const benchmark = () => import("../repos/benchmark.ts");

function readCount(text: string): number {
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 1 to 99999.");
}

export function addReposCommand(program: Command): void {
  // The flags belong to the parent, so that they may come before or after the action.
  const repos = program
    .command("repos")
    .description("Index repositories for context, and look inside their indexes")
    .option("--json", "Print the result as JSON")
    .configureHelp({ showGlobalOptions: true });
  addSettingFlags(repos, ["exclude", "dataDir"]);
  const flags = (own: object = {}): Flags => ({ ...repos.opts(), ...own });

  // Commander's default command would take a misspelt action for an argument, and never name it.
  repos.allowExcessArguments().action(async () => {
    const [action] = repos.args;
    if (action === undefined) return (await reading()).list(flags());
    const names = repos.commands.map((command) => command.name());
    const hint = suggest(action, names) || ` Use one of ${names.join(", ")}.`;
    return repos.error(`error: unknown command 'repos ${action}'.${hint}`);
  });

  repos
    .command("list")
    .description("List the repositories and their snapshots (the default)")
    .action(async () => (await reading()).list(flags()));
  repos
    .command("add")
    .description("Index a folder, and have every server on this data folder serve it")
    .argument("<dir>", "A working tree, with or without git")
    .option("--name <name>", "What requests call it (default: the folder's name)")
    .option("--commit <ref>", "Index this commit, branch or tag, and not the working tree")
    .action((directory: string, own: object) =>
      interruptibly(async (signal) => (await changing()).add(directory, flags(own), signal)),
    );
  repos
    .command("index")
    .alias("update")
    .description("Bring indexes up to date")
    .argument("[repositories...]", "Names or folders (default: all)")
    .option("--rebuild", "Read every file again")
    .action((names: string[], own: object) =>
      interruptibly(async (signal) => (await changing()).update(names, flags(own), signal)),
    );
  repos
    .command("remove")
    .description("Stop serving a repository, and delete its index")
    .argument("<repository>", "A name or folder")
    .action(async (name: string) => (await changing()).remove(name, flags()));
  repos
    .command("search")
    .description("Show the definitions and the code that match some identifiers")
    .argument("<query...>", "Identifiers, or their parts")
    .option("--repository <name>", "Search only this one (default: all)")
    .option("--limit <n>", "The most results of each kind", readCount, 5)
    .action(async (words: string[], own: object) => (await reading()).search(words.join(" "), flags(own)));
  repos
    .command("skipped")
    .description("List the files that were left out, and why")
    .argument("[repositories...]", "Names or folders (default: all)")
    .action(async (names: string[]) => (await reading()).skipped(names, flags()));
  repos
    .command("bench")
    .description("Time indexing, updates and queries on a temporary copy of a folder")
    .argument("<dir>", "A folder of code")
    .option("--queries <n>", "How many queries of each kind", readCount, 1000)
    .action((directory: string, own: object) =>
      interruptibly(async (signal) => (await benchmark()).bench(directory, flags(own), signal)),
    );
  for (const command of repos.commands) command.allowExcessArguments(false);
}
