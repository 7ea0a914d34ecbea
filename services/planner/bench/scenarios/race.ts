import { type Ask, replay } from "../replay.ts";
import type { Rig } from "../rig.ts";
import type { Client } from "../servers/client.ts";
import { askInfill, askLine } from "../servers/llama-requests.ts";
import type { Tandem } from "../servers/tandem.ts";
import { warmUp } from "../servers/warm-up.ts";
import { narrowWindow, type Stretch, type Window, wideWindow } from "../workload/stretch.ts";
import { shorten, type Typing } from "../workload/typing.ts";
import type { RaceName } from "./names.ts";
import { type Lap, type Race, scoreRace } from "./race-score.ts";

type Course = {
  window: Window;
  fim: boolean;
  /** Of each stretch. On a small CPU llama-server takes seconds over each FIM keystroke. */
  share: number;
  openings: boolean;
};

const courses: Record<RaceName, Course> = {
  "fim-20": { window: narrowWindow, fim: true, share: 0.5, openings: true },
  "fim-60": { window: wideWindow, fim: true, share: 0.2, openings: false },
  plain: { window: narrowWindow, fim: false, share: 1, openings: true },
};

/** About the mean length of the rest of a line. */
export const equalOutputTokens = 9;
/** Tandem's own cap on one line. */
const lineTokens = 48;

/** The same typing against Tandem, Tandem without drafts, and llama-server. */
export async function runRace(name: RaceName, rig: Rig, typing: Typing): Promise<Race> {
  const { window, fim, share, ...course } = courses[name];
  const markers = fim ? rig.fimMarkers : "none";
  const length = Math.max(2, Math.ceil(share * (typing.stretches[0]?.keystrokes.length ?? 0)));
  const stretches = shorten(typing.stretches, length);
  const openings = course.openings ? typing.openings : [];

  const lap = async (ask: Ask, extra: Stretch[]): Promise<Lap> => {
    await warmUp(ask);
    return { typing: await replay(stretches, window, ask), openings: await replay(extra, window, ask) };
  };
  const askTandem = (tandem: Tandem, drafts: boolean): Ask =>
    fim
      ? tandem.ask({ overrides: { tier: "small", outputTokens: equalOutputTokens, drafts } })
      : tandem.ask({ lines: "one", overrides: { drafts } });
  const askPeer = (client: Client): Ask =>
    fim ? askInfill(client, equalOutputTokens) : askLine(client, lineTokens);

  const laps = {
    tandem: await rig.tandem(`${name}, Tandem`, markers, (tandem) => lap(askTandem(tandem, true), openings)),
    noDrafts: await rig.tandem(`${name}, no drafts`, markers, (tandem) => lap(askTandem(tandem, false), [])),
    llama: await rig.llama(`${name}, llama-server`, markers, askPeer, (ask) => lap(ask, openings)),
  };
  const keystrokes = stretches.flatMap((stretch) => stretch.keystrokes).length;
  return { name, window, markers, keystrokes, ...scoreRace(laps, fim ? equalOutputTokens : undefined) };
}
