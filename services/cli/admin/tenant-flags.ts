import type { Command } from "commander";
import type { Tenant, TenantChange } from "#proto/admin/tenants";
import { TandemError } from "#proto/errors";
import {
  type Budget,
  collect,
  type OrNone,
  readBudget,
  readLimit,
  readShare,
  readYesOrNo,
} from "./arguments.ts";

export type TenantFlags = {
  admin?: string[];
  excludePath?: string[];
  excludeLanguage?: string[];
  remove?: string[];
  requirePath?: boolean;
  allowOverrides?: boolean;
  dialMin?: number;
  dialMax?: number;
  requestsPerMinute?: OrNone<number>;
  concurrency?: OrNone<number>;
  indexMb?: OrNone<number>;
  largeBudget?: OrNone<Budget>;
};

export function addTenantFlags(command: Command): Command {
  return command
    .option("--admin <identity>", "Add an admin: an email, group:NAME or sub:SUBJECT; repeatable", collect)
    .option("--exclude-path <pattern>", "Exclude files, written as in .gitignore; repeatable", collect)
    .option("--exclude-language <name>", "Exclude a language; repeatable", collect)
    .option("--require-path <yes|no>", "Answer nothing when the editor sends no path", readYesOrNo)
    .option("--allow-overrides <yes|no>", "Whether requests may carry overrides", readYesOrNo)
    .option("--dial-min <share>", "The lowest that the dial goes for it, from 0 to 1", readShare)
    .option("--dial-max <share>", "The highest that the dial goes for it", readShare)
    .option("--requests-per-minute <n|none>", "Its rate limit", readLimit)
    .option("--concurrency <n|none>", "Requests under way at once", readLimit)
    .option("--index-mb <n|none>", "The size of all its indexes together", readLimit)
    .option("--large-budget <budget|none>", "Such as 5000calls/day or 2000000tokens/month", readBudget);
}

const orNull = <Value>(value: OrNone<Value>): Value | null => (value === "none" ? null : value);

/** The lists are added to and never replaced, so that no exclusion is lost by leaving it out. */
export function changeFrom(flags: TenantFlags, current: Pick<Tenant, "policy" | "admins">): TenantChange {
  const { policy, admins } = current;
  const { dialMin, dialMax, remove = [] } = flags;
  const listed = [...admins, ...policy.excludedPaths, ...policy.excludedLanguages];
  const absent = remove.find((entry) => !listed.includes(entry));
  if (absent !== undefined) {
    const message = `--remove: "${absent}" is not among the admins, excluded paths or excluded languages.`;
    throw new TandemError("invalid-request", message);
  }
  const edit = (list: string[], added: string[] = []): string[] | undefined => {
    const kept = list.filter((entry) => !remove.includes(entry));
    return added.length > 0 || kept.length < list.length ? [...new Set([...kept, ...added])] : undefined;
  };
  const dial = { min: dialMin ?? policy.dial.min, max: dialMax ?? policy.dial.max };
  return {
    admins: edit(admins, flags.admin),
    policy: {
      excludedPaths: edit(policy.excludedPaths, flags.excludePath),
      excludedLanguages: edit(policy.excludedLanguages, flags.excludeLanguage),
      requirePath: flags.requirePath,
      allowOverrides: flags.allowOverrides,
      dial: (dialMin ?? dialMax) === undefined ? undefined : dial,
      requestsPerMinute: orNull(flags.requestsPerMinute),
      concurrency: orNull(flags.concurrency),
      indexMb: orNull(flags.indexMb),
      largeBudget: orNull(flags.largeBudget),
    },
  };
}
