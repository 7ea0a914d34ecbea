import { Prec } from "@codemirror/state";
import { type Command, type EditorView, keymap, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Feedback } from "#proto/feedback";
import { firstWord, type Ghost, ghostField, setGhost } from "./ghost.ts";

export type Cursor = { prefix: string; suffix: string; trigger: "typing" | "manual" };

export type Suggester = {
  /** Never rejects: a failure is no suggestion. */
  suggest(cursor: Cursor, signal: AbortSignal): Promise<Ghost | undefined>;
  report(feedback: Feedback): void;
};

/** Keystrokes closer together than this make one request. */
const pauseMs = 75;

/** At most one request is under way, and it is for the text and the cursor as they are now. */
class Requests {
  readonly view: EditorView;
  readonly suggester: Suggester;
  private abort = new AbortController();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: EditorView, suggester: Suggester) {
    this.view = view;
    this.suggester = suggester;
  }

  update({ docChanged, state, startState }: ViewUpdate): void {
    if (docChanged || !state.selection.eq(startState.selection)) this.cancel();
    if (docChanged) this.timer = setTimeout(() => this.ask("typing"), pauseMs);
  }

  async ask(trigger: Cursor["trigger"]): Promise<void> {
    this.cancel();
    const { state } = this.view;
    const { head, empty } = state.selection.main;
    if (!empty) return;
    const { signal } = this.abort;
    const cursor = { prefix: state.sliceDoc(0, head), suffix: state.sliceDoc(head), trigger };
    const ghost = await this.suggester.suggest(cursor, signal);
    if (signal.aborted) return;
    this.view.dispatch({ effects: setGhost.of(ghost) });
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.abort.abort();
    this.abort = new AbortController();
  }

  destroy(): void {
    this.cancel();
  }
}

const requests = ViewPlugin.define((view, suggester: Suggester) => new Requests(view, suggester));

const accepting =
  (partOf: (text: string) => string): Command =>
  (view) => {
    const ghost = view.state.field(ghostField);
    if (!ghost) return false;
    const part = partOf(ghost.text);
    view
      .plugin(requests)
      ?.suggester.report({ id: ghost.id, outcome: part === ghost.text ? "accepted" : "partial" });
    view.dispatch(view.state.replaceSelection(part), { userEvent: "input.complete", scrollIntoView: true });
    return true;
  };

export const acceptAll = accepting((text) => text);
export const acceptWord = accepting(firstWord);

export const dismiss: Command = (view) => {
  const ghost = view.state.field(ghostField);
  view.plugin(requests)?.cancel();
  if (!ghost) return false;
  view.plugin(requests)?.suggester.report({ id: ghost.id, outcome: "rejected" });
  view.dispatch({ effects: setGhost.of(undefined) });
  return true;
};

export const asking =
  (trigger: Cursor["trigger"]): Command =>
  (view) => {
    view.plugin(requests)?.ask(trigger);
    return true;
  };

/** Tab is taken only while a suggestion shows. Otherwise it moves the focus on, so the editor is no trap. */
export const suggesting = (suggester: Suggester) => [
  ghostField,
  requests.of(suggester),
  Prec.highest(
    keymap.of([
      { key: "Tab", run: acceptAll },
      { key: "Mod-ArrowRight", run: acceptWord },
      { key: "Escape", run: dismiss },
      { key: "Mod-Enter", run: asking("manual") },
      { key: "Ctrl-Space", run: asking("manual") },
    ]),
  ),
];
