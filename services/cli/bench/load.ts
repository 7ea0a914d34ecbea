import { type Command, Option } from "commander";
import { Tier } from "#proto/completion";
import { limits } from "#proto/limits";
import { addSettingFlags, modelSettingNames } from "../settings/flags.ts";
import { reader } from "../settings/reader.ts";
import { integer, type Kind, oneOf, share, url } from "../settings/values.ts";
import { interruptibly } from "../terminal/interruption.ts";

const positive = (most: number): Kind<number> => ({
  placeholder: "n",
  expected: `a number above 0, up to ${most}`,
  read: (text) =>
    /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) > 0 && Number(text) <= most ? Number(text) : undefined,
});

const someShare: Kind<number> = {
  ...share,
  expected: "a number above 0, up to 1",
  read: (text) => share.read(text, "") || undefined,
};

export function addLoadBench(benchCommand: Command): void {
  const [rate, seconds] = [reader(positive(100_000)), reader(integer(1, 86_400))];
  const fixed = (flags: string, description: string): Option =>
    new Option(flags, description).argParser(rate).conflicts(["workers", "hardware", "maxRate"]);
  const command = benchCommand
    .command("load")
    .description("Find the requests a second that a worker sustains at a latency target; about 5 minutes")
    .requiredOption(
      "--trace <file>",
      "Arrivals: CSV with a TIMESTAMP column, as in Azure's LLM inference traces",
    )
    .option("--url <url>", "A server or router (default: start a server from the model flags)", reader(url))
    .option("--admin-url <url>", "Control's address, in a cluster (default: --url)", reader(url))
    .option(
      "--tier <tier>",
      "The tier to call (default: small, or the cascade with --rate or --scale)",
      reader(oneOf(Tier.options)),
    )
    .option("--target-ms <n>", "The latency target", reader(integer(1, limits.maxDeadlineMs)), 1000)
    .option("--target-share <share>", "The share of requests that must meet it", reader(someShare), 0.95)
    .option("--workers <n>", "How many workers the tier has (default: 1)", reader(integer(1, 10_000)))
    .option("--hardware <text>", "What a worker runs on (default: this machine, for a server on loopback)")
    .option("--max-rate <n>", "End the search at this many requests a second (default: 5000)", rate)
    .addOption(
      fixed("--rate <n>", "Hold this mean of requests a second, and write no profile").conflicts("scale"),
    )
    .addOption(fixed("--scale <n>", "Hold this multiple of the trace's own rate, and write no profile"))
    .option("--seconds <n>", "The length of each step", seconds, 30)
    .option(
      "--start-seconds <n>",
      "Where in the trace a step starts (default: at its busiest)",
      reader(integer(0, 10 ** 9)),
    )
    .option("--developers <n>", "The most that type at once", reader(integer(1, 10_000)), 500)
    .option("--source <paths...>", "Files or folders of code to type (default: Fastify's and Commander's)")
    .option("--traces <dir>", "Real keystrokes to mix in, in the format of josephg/editing-traces")
    .option("--seed <n>", "Chooses the typing and the scaled arrivals (default: 1)")
    .option("--json", "Print the profile as JSON")
    .option("--out <file>", "Also write it there, as JSON if the name ends in .json");
  const models = modelSettingNames.filter((name) => name !== "repo" && name !== "exclude");
  addSettingFlags(command, ["adminKey", "key", ...models]).action(() =>
    interruptibly(async (signal) => {
      const { benchLoad } = await import("./load-run.ts");
      // `bench` takes the options that it has too, wherever they stand.
      await benchLoad(command.optsWithGlobals(), signal);
    }),
  );
}
