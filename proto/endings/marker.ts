const markerPattern = new RegExp(
  [
    // Models invent new markers in the shape of their real ones, so shapes are matched rather than names.
    /<\|[\w./-]{1,40}\|>/,
    /<｜[^｜\n]{1,40}｜>/,
    /<\[[\p{L}▁_-]{3,40}\]>/u,
    /<\/?(?:fim[_-]\w{1,20}|file_sep|repo_?name|gh_stars|jupyter_\w{1,20}|empty_output|endoftext)>/,
    /<(?:eos|bos|end_of_turn|start_of_turn)>|<\/s>/,
    /(?<!\w)<(?:PRE|SUF|MID|EOT|CURSOR|FILL_ME)>/,
    /(?<![\w\])])\[(?:PREFIX|SUFFIX|MIDDLE|\/?INST)\]/,
    // An instruction model closes the code block that it imagines itself to be in.
    /^```/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gmu",
);

/** The distinct strings in a file that would be taken for markers. */
export function listMarkers(text: string): string[] {
  const markers = new Set(text.match(markerPattern));
  if (text.includes("<s>")) markers.add("</s>");
  return [...markers];
}

/** Where the first marker starts that the user's file does not hold. */
export function findMarker(answer: string, ownMarkers: readonly string[] = []): number | undefined {
  for (const match of answer.matchAll(markerPattern)) {
    const closesOwnTag = match[0] === "</s>" && answer.lastIndexOf("<s>", match.index) >= 0;
    if (!closesOwnTag && !ownMarkers.includes(match[0])) return match.index;
  }
  return undefined;
}
