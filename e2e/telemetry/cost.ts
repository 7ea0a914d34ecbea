// The CPU time that telemetry adds to a request. The set-ups take turns, so that a busy machine weighs on all alike.
import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { cpus } from "node:os";
import { bundleProgram } from "../cluster/testing/test-worker-bundle.js";

type Reading = { url: string; cpuMs: number; heapMb: number };

const [rounds, warmRounds, perRound, documents] = [Number(process.argv[2] ?? 100), 20, 100, 4];
const sink = createServer((posted, response) => posted.resume().on("end", () => response.end()));
await once(sink.listen(0, "127.0.0.1").unref(), "listening");
const TANDEM_OTLP_URL = `http://127.0.0.1:${(sink.address() as AddressInfo).port}`;
const logging = { TANDEM_LOG_FORMAT: "json", TANDEM_LOG_REQUESTS: "all" };
const setUps = {
  off: {},
  "ids and metrics": {},
  "and every request logged": logging,
  "and every request traced": { ...logging, TANDEM_OTLP_URL },
};

const program = await bundleProgram("e2e/telemetry/cost-server.ts");
const agent = new Agent({ keepAlive: true });

/** A short line with no grammar, so that the rest of a request's work does not drown the difference. */
async function type(url: string, document: number, from: number): Promise<void> {
  for (let step = from; step < from + perRound / documents; step++) {
    const body = JSON.stringify({
      path: `${document}.txt`,
      prefix: `let v${step} = `,
    });
    const headers = { "content-type": "application/json" };
    const [response] = await once(
      request(`${url}/tandem/v1/complete`, { method: "POST", agent, headers }).end(body),
      "response",
    );
    if (response.statusCode !== 200) throw new Error(`The server answered ${response.statusCode}.`);
    await once(response.resume(), "end");
  }
}

const servers = await Promise.all(
  Object.entries(setUps).map(async ([name, env]) => {
    const child = fork(program, [name], {
      env,
      execArgv: ["--expose-gc", "--always-sparkplug"],
      silent: true,
    });
    let said = "";
    child.stderr?.on("data", (text) => {
      said = `${text}`;
    });
    child.once("exit", (status) => {
      if (status !== 0) throw new Error(`The server "${name}" ended:\n${said}`);
    });
    await once(child, "message");
    const read = async (): Promise<Reading> => {
      child.send("read");
      return (await once(child, "message"))[0];
    };
    return { name, child, read, first: await read() };
  }),
);
for (let round = 0; round < warmRounds + rounds; round++) {
  console.error(`Round ${round + 1} of ${warmRounds + rounds}`);
  for (const server of servers) {
    if (round === warmRounds) server.first = await server.read();
    await Promise.all(
      Array.from({ length: documents }, (_, each) => type(server.first.url, each, round * perRound)),
    );
  }
}
console.log(
  `${cpus()[0]?.model}, Node ${process.versions.node}, ${rounds * perRound} requests each, instant test engine`,
);
for (const { name, child, read, first } of servers) {
  const last = await read();
  const cpuMs = ((last.cpuMs - first.cpuMs) / (rounds * perRound)).toFixed(2);
  console.log(
    `${name}: ${cpuMs} ms of CPU a request; heap from ${first.heapMb.toFixed(1)} to ${last.heapMb.toFixed(1)} MB`,
  );
  child.disconnect();
}
agent.destroy();
