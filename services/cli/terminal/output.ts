/** Standard output carries only results, so that they can be piped. Everything else goes to standard error. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Returns to the start of the line and erases it, where a progress bar may be showing. */
export const clearLine = "\r\x1b[K";

export function say(message: string): void {
  process.stderr.write(`${process.stderr.isTTY ? clearLine : ""}${message}\n`);
}

export function warn(message: string): void {
  say(`warning: ${message}`);
}

export function formatColumns(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
