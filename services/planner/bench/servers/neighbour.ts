import { Program } from "./program.ts";

/** One process that keeps one core busy. It ends by itself after `limitMs`, or once its parent is gone. */
export async function withNeighbour<T>(limitMs: number, use: (neighbour: Program) => Promise<T>): Promise<T> {
  const script = `
    const end = Date.now() + ${limitMs};
    require("node:fs").writeSync(1, "spinning");
    while (Date.now() < end) {
      for (const check = Date.now() + 100; Date.now() < check; );
      process.kill(${process.pid}, 0);
    }`;
  const neighbour = new Program("The busy process", { file: process.execPath, args: ["-e", script] });
  try {
    await neighbour.waitFor((output) => output.includes("spinning") || undefined);
    return await use(neighbour);
  } finally {
    await neighbour.stop();
  }
}
