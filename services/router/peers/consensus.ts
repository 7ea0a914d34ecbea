import type { DialTurn, Peers, RouterFacts } from "#proto/bus/router";

export type ConsensusParts = {
  peers: Peers;
  hasAdminKey: boolean;
  /** `null` is the router's own setting. */
  onTurn(dial: number | null): void;
  say(message: string): void;
};

/** What a router takes from the rest of the cluster over its own settings: that keys are on, and the dial. */
export class Consensus {
  readonly #parts: ConsensusParts;
  #keys: RouterFacts["keys"];
  #turn: DialTurn | undefined;
  #recalled = false;

  constructor(parts: ConsensusParts) {
    this.#parts = parts;
    this.#keys = parts.hasAdminKey ? "own" : "off";
  }

  /** For a router that starts while nobody who knows is running. */
  async recall(): Promise<void> {
    this.#recalled = this.#keys === "off" && (await this.#parts.peers.recallKeysOn());
  }

  /** Once keys are known to be on, only a control can say that they are off: silence never opens a cluster. */
  keysOn(): boolean {
    if (this.#keys === "own") return true;
    const { peers, say } = this.#parts;
    const controls = peers.controlsKeysOn();
    const routers = peers.others().map(({ facts }) => facts?.keys);
    if (controls.length > 0) this.#recalled = false;
    const learnt =
      controls.length > 0 ? controls.includes(true) : [this.#keys, ...routers].includes("learnt");
    const on = learnt || this.#recalled || routers.includes("own");
    if (on && this.#keys === "off")
      say(
        "The cluster has keys on, so callers need one. Without TANDEM_ADMIN_KEY, this router refuses the admin key.",
      );
    this.#keys = on ? "learnt" : "off";
    return on;
  }

  /** It is later than any turn that this router knows, whatever the clocks say. */
  turn(dial: number | null): void {
    this.#adopt({ dial, atMs: Math.max(Date.now(), (this.#turn?.atMs ?? 0) + 1) });
  }

  /** Catches up with the others, and says what this router knows. */
  compare(): Pick<RouterFacts, "keys" | "turn"> {
    this.keysOn();
    for (const { facts } of this.#parts.peers.others())
      if (facts?.turn && facts.turn.atMs > (this.#turn?.atMs ?? 0)) this.#adopt(facts.turn);
    return { keys: this.#keys, turn: this.#turn };
  }

  #adopt(turn: DialTurn): void {
    this.#turn = turn;
    this.#parts.onTurn(turn.dial);
  }
}
