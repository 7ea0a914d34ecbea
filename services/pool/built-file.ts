/** A file of this service for a child process to run. Tests import the source, but Node 20 runs only JavaScript. */
export function builtFile(path: string): URL {
  const folder = import.meta.url.endsWith(".ts") ? "../../dist/services/pool/" : "./";
  return new URL(folder + path, import.meta.url);
}
