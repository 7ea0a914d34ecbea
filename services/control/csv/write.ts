import { stringify } from "csv-stringify/sync";

/** A string is somebody's text. `verbatim` is for what Tandem made and a spreadsheet should parse, such as a day. */
export type Cell = string | number | boolean | null | undefined | { verbatim: string };
/** Cells in the columns' order, or by the columns' names. */
export type CsvRow = readonly Cell[] | Readonly<Record<string, Cell>>;

export const csvContentType = "text/csv; charset=utf-8";

const month =
  "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?";
const formula = /^([\t\r\n']|\s*[=+\-@＝＋－＠])/;
const constant = /^\s*(true|false|#[a-z\d/]+[!?]?)\s*$/i;
const numberOrDate = new RegExp(
  `^(?=.*\\p{Nd})([\\p{Nd}\\p{Sc}\\s.,:/()%+-]|(?<=\\d)e(?=[+-]?\\d)|(?<=[\\d\\s])[ap]m$|${month})+$`,
  "iu",
);

/**
 * Puts an apostrophe before whatever a spreadsheet would run or convert; quotes stop neither.
 * Text that starts with an apostrophe gets one too, so dropping a first apostrophe always gives the text back.
 */
const keepAsText = (text: string): string =>
  formula.test(text) || constant.test(text) || numberOrDate.test(text) ? `'${text}` : text;

function spell(cell: Cell): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "object") return cell.verbatim;
  return typeof cell === "string" ? keepAsText(cell) : String(cell);
}

const lines = (records: string[][]): string =>
  stringify(records, { record_delimiter: "\r\n", quoted_match: /[;\t\r\n]/ });

/** Further rows for a file that `toCsv` began. */
export function toCsvRows(columns: readonly string[], rows: readonly CsvRow[]): string {
  const cellsOf = (row: CsvRow): readonly Cell[] =>
    Array.isArray(row) ? row : columns.map((column) => (row as Record<string, Cell>)[column]);
  return lines(rows.map((row) => cellsOf(row).map(spell)));
}

/** Without the byte order mark, Excel reads the file in the system's code page. */
export const toCsv = (columns: readonly string[], rows: readonly CsvRow[]): string =>
  `\uFEFF${lines([[...columns]])}${toCsvRows(columns, rows)}`;
