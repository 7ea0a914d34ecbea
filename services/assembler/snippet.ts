import type { Snippet } from "#proto/completion";
import { limits } from "#proto/limits";
import { redactSecrets } from "#proto/secrets";
import { toPlainText } from "#proto/text";

/** A snippet as a prompt may hold it: within its cap, well formed, with LF line ends and no secrets. */
export function prepareSnippet({ path, text }: Snippet): Snippet {
  const head = text.slice(0, limits.snippetChars + limits.snippetOverhangChars);
  const plain = redactSecrets(toPlainText(head));
  const lastBreak = plain.lastIndexOf("\n", limits.snippetChars - 1);
  const fits = head.length === text.length && plain.length <= limits.snippetChars;
  const kept = fits ? plain : plain.slice(0, lastBreak > 0 ? lastBreak + 1 : limits.snippetChars);
  // A prompt gives the path a line of its own.
  return { path: path.replace(/[\r\n]+/g, " ").toWellFormed(), text: kept.toWellFormed() };
}

/** Neighbouring cells often look alike, yet they are where the cursor's cell gets its names. */
export function isNotebookCell(path: string): boolean {
  return path.startsWith("vscode-notebook-cell:") || /\.ipynb(?:$|[#?])/.test(path);
}
