export type Progress = {
  /** What is being worked on, such as `SmolLM2-135M/model.safetensors`. */
  label: string;
  /** `waiting` means that another process is doing the same work, and has no byte counts. */
  phase: "waiting" | "downloading" | "converting" | "unpacking";
  doneBytes: number;
  /** 0 when it is not known. */
  totalBytes: number;
};

export type OnProgress = (progress: Progress) => void;

export function formatBytes(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  if (bytes >= 1e6) return `${Math.round(bytes / 1e6)} MB`;
  return bytes >= 1e4 ? `${Math.round(bytes / 1e3)} kB` : `${bytes} bytes`;
}
