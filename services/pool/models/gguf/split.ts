const partSuffix = /-\d{5}-of-(\d{5})\.gguf$/;

/** Every part of the split model that `path` belongs to, first part first; or just `path`. */
export function splitParts(path: string): [string, ...string[]] {
  const count = partSuffix.exec(path)?.[1];
  if (!count) return [path];
  const part = (number: number): string =>
    path.replace(partSuffix, `-${String(number).padStart(5, "0")}-of-${count}.gguf`);
  return [part(1), ...Array.from({ length: Number(count) - 1 }, (_, index) => part(index + 2))];
}

export function ggufStem(fileName: string): string {
  return fileName.replace(partSuffix, "").replace(/\.gguf$/i, "");
}
