import { readdir, realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { TandemError } from "#proto/errors";
import { ggufStem, splitParts } from "./gguf/split.ts";
import { isServerUrl, parseServerUrl } from "./server-url.ts";

/** `id` is the one spelling of a source, under which its copy is stored. */
export type HubSource = {
  kind: "hub";
  id: string;
  name: string;
  repository: string;
  revision?: string | undefined;
  file?: string | undefined;
};
export type FolderSource = { kind: "folder"; id: string; name: string; path: string };
export type Source = HubSource | FolderSource | { kind: "gguf"; name: string; path: string };

const forms = "A model is a GGUF file, a safetensors folder, hf:OWNER/NAME[/FILE], or a vLLM server's URL.";
const hubSpec = /^hf:(?:\/\/)?(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?((?:\/[^/\\.][^/\\]*)*)\/?$/i;

export async function resolveSpec(text: string): Promise<Source> {
  const spec = text.trim();
  if (/^hf:/i.test(spec)) return parseHubSpec(spec);
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(spec)) {
    if (isServerUrl(spec)) {
      parseServerUrl(spec);
      throw new TandemError(
        "model-unsupported",
        "A server's URL is not supported here, because this needs the model's own files.",
      );
    }
    const page =
      /^https?:\/\/(?:huggingface|hf)\.co\/([\w.-]+\/[\w.-]+)(?:\/(?:blob|resolve)\/main(\/[^?#]+))?/.exec(
        spec,
      );
    const advice = page ? `Write hf:${page[1]}${page[2] ?? ""} instead.` : forms;
    throw new TandemError("model-unsupported", `This URL is not supported as a model. ${advice}`);
  }
  if (!spec) throw new TandemError("invalid-setting", `The model's name is empty. ${forms}`);
  return resolvePath(spec);
}

function parseHubSpec(spec: string): HubSource {
  const [, repository, revision, rest = ""] = hubSpec.exec(spec) ?? [];
  if (!repository) {
    throw new TandemError("invalid-setting", `"${spec}" is not of the form hf:OWNER/NAME[@REVISION][/FILE].`);
  }
  const file = rest === "" || rest === "/model.safetensors" ? undefined : splitParts(rest.slice(1))[0];
  if (file && !/\.gguf$/i.test(file)) {
    throw new TandemError(
      "model-unsupported",
      `"${spec}" does not name a .gguf file. For safetensors, name only the repository: hf:${repository}.`,
    );
  }
  const id = `hf:${repository}${revision ? `@${revision}` : ""}${file ? `/${file}` : ""}`;
  return { kind: "hub", id, name: ggufStem(basename(file ?? repository)), repository, revision, file };
}

async function resolvePath(spec: string): Promise<Source> {
  // A shell expands the tilde; a config file and --small=~/x do not.
  const path = resolve(spec.replace(/^~(?=[/\\]|$)/, homedir));
  try {
    if (!(await stat(path)).isDirectory()) {
      return path.endsWith(".safetensors") ? await folderSource(dirname(path)) : ggufSource(path);
    }
    const entries = await readdir(path);
    const models = new Set(
      entries.filter((name) => /^[^.].*\.gguf$/i.test(name)).map((name) => splitParts(name)[0]),
    );
    const [only] = models;
    if (!only || entries.some((name) => name.endsWith(".safetensors"))) return await folderSource(path);
    if (models.size === 1) return ggufSource(join(path, only));
    throw new TandemError(
      "invalid-setting",
      `${path} holds several models; name one: ${[...models].join(", ")}.`,
    );
  } catch (cause) {
    if (cause instanceof TandemError) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code !== "ENOENT" && code !== "ENOTDIR") {
      throw new TandemError("file-unreadable", `Cannot read the model ${path}: ${message}`, { cause });
    }
    const advice = /^\w[\w.-]*\/[\w.-]+(?<!\.gguf)$/.test(spec)
      ? `For the hub's model, write hf:${spec}.`
      : forms;
    throw new TandemError("model-missing", `The model ${path} does not exist. ${advice}`, { cause });
  }
}

function ggufSource(path: string): Source {
  return { kind: "gguf", name: ggufStem(basename(path)), path };
}

async function folderSource(path: string): Promise<FolderSource> {
  const real = await realpath(path);
  return { kind: "folder", id: real, name: basename(real), path };
}
