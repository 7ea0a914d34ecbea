import { toBytes } from "../engines/engine.ts";

const words = [
  ...[
    "ret",
    " ret",
    " return",
    "return",
    " Node",
    " N",
    " No",
    "://",
    "//",
    '":',
    "https",
    "()",
    "):",
    "):\n",
  ],
  ...[
    "\n  ",
    "\n   ",
    "\n    ",
    "\n\n",
    "  ",
    " =",
    " ==",
    " def",
    "def",
    " total",
    "total",
    " save",
    "save",
    ");",
  ],
  ...["总", "总价", "é"],
].map(toBytes);

/**
 * Control tokens, every byte, some words, and half of a character. Text is split by longest match, and like
 * libllama it finds the names of the `userDefined` tokens in it.
 */
export function toyVocabulary({ names = ["<end>"], userDefined = [], ...rest } = {}) {
  const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));
  const special = [...names, ...userDefined];
  const pieces = [...special.map(() => ""), ...bytes, ...words, toBytes("价").slice(0, 2)];
  const spellings = pieces.map((piece, id) =>
    id >= names.length && id < special.length ? toBytes(special[id]) : piece,
  );
  const longestFirst = [...spellings.entries()]
    .filter(([, s]) => s)
    .sort(([, a], [, b]) => b.length - a.length);
  return {
    pieces,
    specialNames: new Map(special.entries()),
    start: undefined,
    declaredMarkers: undefined,
    leadingSpace: false,
    encode(text) {
      const tokens = [];
      for (let at = 0, all = toBytes(text); at < all.length; ) {
        const [id, spelling] = longestFirst.find(([, s]) => all.startsWith(s, at));
        tokens.push(id);
        at += spelling.length;
      }
      return tokens;
    },
    ...rest,
  };
}

export const qwenNames = [
  "<|endoftext|>",
  "<|fim_prefix|>",
  "<|fim_suffix|>",
  "<|fim_middle|>",
  "<|repo_name|>",
  "<|file_sep|>",
];
