import type { Snippet } from "#proto/completion";
import type { GenerateRequest } from "#proto/pool";
import type { Template } from "./template.ts";

/** Marker ids and text. */
export type Parts = (readonly number[] | string)[];

/** The repository, the snippets and the path: what stands before the prefix marker, and just after it. */
export type Heading = { outside: Parts; inside: string };

type Source = Pick<GenerateRequest, "path" | "repository" | "lineComment" | "snippets">;

const oneLine = (name: string): string => name.replace(/\s*[\r\n]\s*/g, " ");
const ended = (text: string): string => (text.endsWith("\n") ? text : `${text}\n`);
const file = (snippet: Snippet): string => `${oneLine(snippet.path)}\n${ended(snippet.text)}`;

export function writeHeading({ fileStyle, markers }: Template, source: Source): Heading {
  const { snippets } = source;
  if (!source.path && snippets.length === 0) return { outside: [], inside: "" };
  const path = `${oneLine(source.path || "untitled")}\n`;
  const repository = oneLine(source.repository || "project");
  const separated = snippets.flatMap((snippet) => [markers.separator, file(snippet)]);
  const comment = `${source.lineComment ?? "#"} `;
  const commented = snippets.map((snippet) => `${comment}${file(snippet)}\n`).join("");
  // Without a comment syntax a path would read as code, so it is given only to part the file from others.
  const ownComment = source.lineComment || snippets.length > 0 ? comment + path : "";

  switch (fileStyle) {
    case "qwen":
      return {
        outside: [markers.repository, `${repository}\n`, ...separated, markers.separator, path],
        inside: "",
      };
    case "starcoder2":
      return { outside: [markers.repository, repository, ...separated, markers.separator], inside: path };
    case "codegemma":
      return {
        outside: [...snippets.flatMap((snippet) => [file(snippet), markers.separator]), path],
        inside: "",
      };
    case "comments-first":
      return { outside: [commented], inside: ownComment };
    case "comments":
      return { outside: [], inside: commented + ownComment };
  }
}
