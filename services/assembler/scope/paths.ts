/** A client's path or URI with forward slashes, and with no scheme, escapes or leading dots. */
export function toPlainPath(sent: string): string {
  const uri = /^[a-z][\w+.-]+:(?:\/\/[^/]*)?([^?#]*)/i.exec(sent);
  const path = uri ? decodeEscapes(uri[1] ?? "") : sent;
  return path
    .replaceAll("\\", "/")
    .replace(/\/(?:\.?\/)+/g, "/")
    .replace(/^\/?([a-z]):/i, (_, drive: string) => `/${drive.toLowerCase()}:`)
    .replace(/^(?:\.\.?\/)+/, "");
}

function decodeEscapes(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

export const endsInPath = (path: string, ending: string): boolean =>
  path === ending || path.endsWith(`/${ending}`);

export const withoutExtension = (path: string): string => path.replace(/(?:\.d)?\.\w+$/, "");

/** How many folders two paths share, from the root. */
export function sharedFolders(a: string, b: string): number {
  const [left, right] = [a.split("/").slice(0, -1), b.split("/")];
  const differs = left.findIndex((folder, depth) => folder !== right[depth]);
  return differs < 0 ? left.length : differs;
}
