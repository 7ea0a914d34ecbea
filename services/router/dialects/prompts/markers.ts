import { divide } from "./divider.ts";
import { type Family, families } from "./families.ts";
import { opensFileList } from "./file-list.ts";
import { readPath } from "./reading.ts";

/** `lead` is what stood before the first marker. */
export type Parts = { lead: string; prefix: string; suffix: string };

/** Where the client's first marker is. One that follows ordinary text is the developer's. */
function findOpener(prompt: string, marker: string): number {
  const first = prompt.indexOf(marker);
  if (first < 0) return first;
  const lead = prompt.slice(0, first);
  if (lead.trim() === "") return first;
  if (opensFileList(lead) || lead.startsWith("<|user|>\n###")) {
    // The other files in the lead may spell the marker too, but seldom at the start of a line.
    const starts = [`\n${marker}`, `>${marker}`].map((each) => prompt.indexOf(each) + 1);
    return starts.find((at) => at > 0) ?? first;
  }
  // CodeGemma's path, or the comment in which twinny puts other files.
  const isPathLine = /^[^\s]+\.\w+\n$/.test(lead.slice(0, 300)) && readPath(lead) !== undefined;
  return isPathLine || (lead.endsWith("\n\n") && prompt.includes(" File uri: ", first)) ? first : -1;
}

function splitAs(prompt: string, family: Family, suffixFirst: boolean): Parts | undefined {
  const [opener, divider] = suffixFirst ? [family.suffix, family.prefix] : [family.prefix, family.suffix];
  const start = findOpener(prompt, opener);
  if (start < 0) return undefined;
  const body = prompt.slice(start + opener.length);
  const middle =
    family.middleIsOptional && !body.endsWith(family.middle) ? -1 : body.lastIndexOf(family.middle);
  if (middle < 0 && !family.middleIsOptional) return undefined;

  const siblings = [opener, family.middle];
  const halves = divide(middle < 0 ? body : body.slice(0, middle), divider, { siblings, suffixFirst });
  if (!halves) return undefined;
  // Text after the last marker is the start of the answer, unless it only ends the template.
  const begun =
    middle < 0 ? "" : body.slice(middle + family.middle.length).replace(/^(?:<\|assistant\|>)?\n?$/, "");
  return { lead: prompt.slice(0, start), prefix: halves.prefix + begun, suffix: halves.suffix };
}

/** Continue leaves out the first marker for Mercury. */
function splitUnopened(prompt: string): Parts | undefined {
  const middle = "<|fim_middle|>";
  const sides = { siblings: ["<|fim_prefix|>", middle], suffixFirst: false };
  if (!prompt.endsWith(middle) || prompt.includes("<|fim_prefix|>")) return undefined;
  const halves = divide(prompt.slice(0, -middle.length), "<|fim_suffix|>", sides);
  return halves && { lead: "", ...halves };
}

/** What Continue sends for a model that it takes for a chat model: examples, and then the file as a last query. */
function splitQuery(prompt: string): Parts | undefined {
  if (!prompt.startsWith("You are a HOLE FILLER.") || !prompt.endsWith("\n<COMPLETION>")) return undefined;
  const opener = "</COMPLETION>\n\n<QUERY>\n";
  const [start, end] = [prompt.indexOf(opener), prompt.lastIndexOf("\n</QUERY>\n")];
  const sides = { siblings: [], suffixFirst: false };
  const halves =
    start < 0 ? undefined : divide(prompt.slice(start + opener.length, end), "{{FILL_HERE}}", sides);
  return halves && { lead: "", ...halves };
}

/** Undefined for a prompt that no template made. The family whose first marker comes first is the client's. */
export function splitAtMarkers(prompt: string): Parts | undefined {
  const splits = families.flatMap((family) =>
    [false, true].flatMap((order) => splitAs(prompt, family, order) ?? []),
  );
  const [earliest] = splits.sort((a, b) => a.lead.length - b.lead.length);
  return splitQuery(prompt) ?? earliest ?? splitUnopened(prompt);
}
