import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

/** A suggestion on show. It always stands at the cursor. */
export type Ghost = { id: string; text: string };

class GhostText extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: GhostText): boolean {
    return other.text === this.text;
  }

  override get lineBreaks(): number {
    return this.text.split("\n").length - 1;
  }

  toDOM(): HTMLElement {
    return Object.assign(document.createElement("span"), { className: "ghost", textContent: this.text });
  }
}

export const setGhost = StateEffect.define<Ghost | undefined>();

/** Typing the start of a suggestion leaves its rest on show. Any other edit or move removes it. */
export const ghostField = StateField.define<Ghost | undefined>({
  create: () => undefined,
  update(ghost, { effects, changes, docChanged, startState, newDoc, newSelection }) {
    for (const effect of effects) if (effect.is(setGhost)) return effect.value;
    if (!ghost || !newSelection.main.empty) return undefined;
    const from = startState.selection.main.head;
    const to = newSelection.main.head;
    if (!docChanged) return from === to ? ghost : undefined;
    let onlyTyped = to > from;
    changes.iterChangedRanges((oldFrom, oldTo, _newFrom, newTo) => {
      onlyTyped &&= oldFrom === from && oldTo === from && newTo === to;
    });
    if (!onlyTyped || !ghost.text.startsWith(newDoc.sliceString(from, to))) return undefined;
    const text = ghost.text.slice(to - from);
    return text ? { id: ghost.id, text } : undefined;
  },
  provide: (field) =>
    EditorView.decorations.compute([field], (state: EditorState) => {
      const ghost = state.field(field);
      if (!ghost) return Decoration.none;
      const widget = Decoration.widget({ widget: new GhostText(ghost.text), side: 1 });
      return Decoration.set(widget.range(state.selection.main.head));
    }),
});

/** The spaces at the start, then one word or one run of signs. */
export const firstWord = (text: string): string =>
  /^\s*(?:[\p{L}\p{N}_$]+|[^\s\p{L}\p{N}_$]+)/u.exec(text)?.[0] ?? text;
