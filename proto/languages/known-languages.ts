import type { Language } from "./language.ts";

/** `names` are other editors' ids, and `extensions` may be whole file names. Both are split at spaces. */
type Entry = Language & { names?: string; extensions: string };

const quoted = { quotes: ['"', "'"], longQuotes: [] };
const doubleQuoted = { quotes: ['"'], longQuotes: [] };
const tripleQuoted = { longQuotes: ['"""'] };
const slashes = { ...quoted, lineComment: "//", blockComment: ["/*", "*/"] } as const;
const hash = { ...quoted, lineComment: "#" };
const dashes = { ...quoted, lineComment: "--" };
const script = { ...slashes, longQuotes: ["`"], scriptLiterals: true };
const markup = { ...quoted, blockComment: ["<!--", "-->"] } as const;
const prose = { quotes: [], longQuotes: [], prose: true };
const ended = { closingWords: ["end"] };

export const unknownLanguage: Language = {
  id: "unknown",
  quotes: ['"', "'"],
  longQuotes: ['"""', "`"],
  closingWords: ["end", "fi", "done", "esac"],
};

// biome-ignore format: a table reads best with one row a line
export const knownLanguages: readonly Entry[] = [
  { ...script, id: "javascript", names: "javascriptreact ecmascript6 jsxharmony", extensions: "js mjs cjs jsx", grammar: "javascript" },
  { ...script, id: "typescript", extensions: "ts mts cts", grammar: "typescript" },
  { ...script, id: "typescriptreact", names: "typescriptjsx", extensions: "tsx", grammar: "tsx" },
  { ...script, id: "vue", extensions: "vue" },
  { ...script, id: "svelte", extensions: "svelte" },
  { ...hash, id: "python", names: "jupyter starlark", extensions: "py pyi pyw ipynb bzl", longQuotes: ['"""', "'''"], grammar: "python" },
  { ...slashes, id: "go", names: "golang", extensions: "go", longQuotes: ["`"], grammar: "go" },
  { ...slashes, ...doubleQuoted, id: "rust", extensions: "rs", grammar: "rust" },
  { ...slashes, ...tripleQuoted, id: "java", extensions: "java", grammar: "java" },
  { ...slashes, ...tripleQuoted, id: "csharp", names: "c#", extensions: "cs csx", grammar: "c-sharp" },
  { ...slashes, id: "c", extensions: "c h", grammar: "cpp" },
  { ...slashes, id: "cpp", names: "c++ c/c++ cuda cuda-cpp", extensions: "cpp cc cxx hpp hh hxx cu cuh ino", grammar: "cpp" },
  { ...slashes, id: "objective-c", names: "objc objcpp objectivec objective-cpp", extensions: "m mm" },
  { ...slashes, id: "php", extensions: "php phtml", grammar: "php" },
  { ...slashes, ...tripleQuoted, id: "kotlin", extensions: "kt kts" },
  { ...slashes, ...tripleQuoted, id: "swift", extensions: "swift" },
  { ...slashes, ...tripleQuoted, id: "scala", extensions: "scala sc sbt" },
  { ...slashes, ...tripleQuoted, id: "groovy", extensions: "groovy gradle jenkinsfile" },
  { ...slashes, id: "dart", extensions: "dart", longQuotes: ['"""', "'''"] },
  { ...slashes, id: "zig", extensions: "zig" },
  { ...slashes, id: "solidity", extensions: "sol" },
  { ...slashes, id: "protobuf", names: "proto3", extensions: "proto" },
  { ...slashes, ...doubleQuoted, id: "json", extensions: "json jsonc json5" },
  { ...slashes, id: "scss", extensions: "scss less" },
  { ...quoted, id: "css", extensions: "css", blockComment: ["/*", "*/"] },
  { ...hash, ...ended, id: "ruby", extensions: "rb rake gemspec gemfile rakefile", grammar: "ruby" },
  { ...hash, ...ended, ...tripleQuoted, id: "elixir", extensions: "ex exs" },
  { ...hash, ...ended, ...doubleQuoted, ...tripleQuoted, id: "julia", extensions: "jl" },
  { ...hash, id: "shellscript", names: "shell", extensions: "sh bash zsh ksh bashrc zshrc", closingWords: ["fi", "done", "esac"] },
  { ...hash, id: "powershell", extensions: "ps1 psm1", blockComment: ["<#", "#>"] },
  { ...hash, id: "perl", extensions: "pl pm" },
  { ...hash, id: "r", extensions: "r" },
  { ...hash, id: "yaml", names: "dockercompose", extensions: "yaml yml" },
  { ...hash, ...tripleQuoted, id: "toml", extensions: "toml" },
  { ...hash, id: "terraform", extensions: "tf hcl" },
  { ...hash, id: "dockerfile", extensions: "dockerfile containerfile" },
  { ...hash, id: "makefile", names: "make", extensions: "mk makefile" },
  { ...hash, id: "cmake", extensions: "cmake cmakelists.txt" },
  { ...dashes, id: "lua", extensions: "lua", blockComment: ["--[[", "]]"], closingWords: ["end", "until"] },
  { ...dashes, id: "sql", names: "mysql plsql postgresql", extensions: "sql", blockComment: ["/*", "*/"], closingWords: ["END", "end"] },
  { ...dashes, ...doubleQuoted, id: "haskell", extensions: "hs", blockComment: ["{-", "-}"] },
  { ...doubleQuoted, id: "ocaml", extensions: "ml mli", blockComment: ["(*", "*)"] },
  { ...doubleQuoted, id: "clojure", extensions: "clj cljs cljc", lineComment: ";" },
  { ...doubleQuoted, id: "lisp", names: "scheme racket", extensions: "lisp el scm rkt", lineComment: ";" },
  { ...doubleQuoted, ...ended, id: "erlang", extensions: "erl hrl", lineComment: "%" },
  { ...markup, id: "html", extensions: "html htm" },
  { ...markup, id: "xml", extensions: "xml svg xsl" },
  { ...prose, id: "markdown", extensions: "md mdx", blockComment: ["<!--", "-->"] },
  { ...prose, id: "latex", extensions: "tex", lineComment: "%" },
  { ...prose, id: "plaintext", names: "text plain_text", extensions: "txt rst adoc" },
];
