import { TandemError } from "#proto/errors";

/** Cloning a model's repository without Git LFS leaves a few lines of text under each large file's name. */
export function refuseLfsPointer(path: string, start: string): void {
  if (!start.startsWith("version https://git-lfs")) return;
  throw new TandemError(
    "model-damaged",
    `${path} is a Git LFS pointer, not the file itself. Run "git lfs pull" in its folder.`,
  );
}
