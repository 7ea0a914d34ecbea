import { connect } from "node:net";
import { timing } from "./timing.ts";

const defaultPort = 4222;

/** The host of a server's URL, as a socket takes it. */
export const hostOf = (server: string): string => new URL(server).hostname.replace(/^\[(.*)\]$/, "$1");

function knock(server: string, signal: AbortSignal): Promise<"greets" | "refuses" | "silent"> {
  const socket = connect({ host: hostOf(server), port: Number(new URL(server).port || defaultPort) });
  const giveUp = (): void => void socket.destroy();
  signal.addEventListener("abort", giveUp);
  return new Promise<"greets" | "refuses" | "silent">((resolve) => {
    socket.setTimeout(timing.dialMs, () => resolve("silent"));
    socket.once("data", () => resolve("greets"));
    for (const event of ["error", "close"]) socket.on(event, () => resolve("refuses"));
  }).finally(() => {
    signal.removeEventListener("abort", giveUp);
    giveUp();
  });
}

/** Whether a new client would wait in vain. One that gives up then leaves its socket open, which this does not. */
export async function areSilent(servers: string[], signal: AbortSignal): Promise<boolean> {
  const answers = await Promise.all(servers.map((server) => knock(server, signal)));
  return answers.includes("silent") && !answers.includes("greets");
}
