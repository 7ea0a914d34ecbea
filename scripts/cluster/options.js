import { parseArgs } from "node:util";

export const usage = `Usage: npm run cluster -- [options]

Runs every role as its own process, with NATS and PostgreSQL, on loopback.
TANDEM_* variables and the config file reach every role.

Options:
  --port <n>           The first router's port. The console's is the next; 0 picks free ones (default: 8080)
  --routers <n>        (default: 1)
  --small-workers <n>  (default: 1)
  --large-workers <n>  (default: 1, or 0 when large is none)
  --preset <name>      As for tandem serve
  --repo <dir>         A repository to index for the tenant default; repeatable
  --data-dir <dir>     Where everything but the models is kept (default: cluster in Tandem's data folder)`;

/**
 * @param {string} flag
 * @param {string} text
 * @param {number} least
 * @param {number} most
 */
function readCount(flag, text, least, most) {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${flag} must be a whole number from ${least} to ${most}, not "${text}".`);
}

/** @param {string[]} args */
export function readOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      help: { type: "boolean", short: "h" },
      port: { type: "string", default: "8080" },
      routers: { type: "string", default: "1" },
      "small-workers": { type: "string", default: "1" },
      "large-workers": { type: "string" },
      preset: { type: "string" },
      repo: { type: "string", multiple: true },
      "data-dir": { type: "string" },
    },
  });
  const large = values["large-workers"];
  return {
    help: values.help,
    port: readCount("port", values.port, 0, 65_534),
    routers: readCount("routers", values.routers, 1, 16),
    smallWorkers: readCount("small-workers", values["small-workers"], 1, 16),
    largeWorkers: large === undefined ? undefined : readCount("large-workers", large, 0, 16),
    preset: values.preset,
    repo: values.repo ?? [],
    dataDir: values["data-dir"],
  };
}
