import { readdirSync, readFileSync } from "node:fs";

export type Use = { cpuMs: number; residentMb: number };

/** Linux reports CPU time in hundredths of a second, whatever its own tick. */
const tickMs = 10;

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    // The process has ended, and its time is now in its parent's.
    return "";
  }
}

/**
 * A process and all that descend from it, as PostgreSQL's backends do. Memory is the anonymous part of the
 * resident set: mapped files and shared buffers would be counted once for each process.
 */
export function readUse(pid: number | undefined, withDescendants = true): Use {
  const stats = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => {
      const stat = read(`/proc/${name}/stat`);
      return {
        id: Number(name),
        fields: stat
          .slice(stat.lastIndexOf(")") + 2)
          .split(" ")
          .map(Number),
      };
    });
  const family = stats.filter(({ id }) => id === pid);
  if (withDescendants)
    for (const { id } of family) family.push(...stats.filter(({ fields }) => fields[1] === id));

  const use = { cpuMs: 0, residentMb: 0 };
  for (const { id, fields } of family) {
    for (const ticks of fields.slice(11, withDescendants ? 15 : 13)) use.cpuMs += ticks * tickMs;
    use.residentMb += Number(/^RssAnon:\s*(\d+)/m.exec(read(`/proc/${id}/status`))?.[1] ?? 0) / 1024;
  }
  return use;
}
