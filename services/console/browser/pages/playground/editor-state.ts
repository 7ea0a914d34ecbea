import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { cursorMark, type Sample } from "./samples.ts";

const languages = {
  javascript: javascriptLanguage,
  typescript: typescriptLanguage,
  python: [pythonLanguage, indentUnit.of("    ")],
};

const nonce = document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? "";

export const stateOf = ({ path, language, text }: Sample, extension: Extension): EditorState =>
  EditorState.create({
    doc: text.replace(cursorMark, ""),
    selection: { anchor: text.indexOf(cursorMark) },
    extensions: [
      extension,
      languages[language],
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      bracketMatching(),
      indentOnInput(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(nonce),
      EditorView.contentAttributes.of({
        "aria-label": path,
        "aria-describedby": "editor-keys",
        tabindex: "0",
      }),
    ],
  });
