import { table } from "../../bench/report/table.ts";
import { formatEstimate } from "./numbers.ts";
import type { Report } from "./report.ts";
import type { Cell } from "./sections/section.ts";
import { listSections, question } from "./sections/sections.ts";

/** A name may hold what would end a cell, open a tag or a link, or steer a terminal. */
const plain = (text: string): string => text.replace(/\p{Cc}+/gu, " ").replace(/[\\|<[*`]/g, "\\$&");

function cellText(cell: Cell): string {
  if (typeof cell === "string") return plain(cell);
  return "verdict" in cell ? cell.verdict : formatEstimate(cell.estimate, cell.unit);
}

const bullets = (items: string[]): string => items.map((item) => `- ${plain(item)}`).join("\n");

/** Markdown, padded so that it also reads well in a terminal. */
export function renderText(report: Report): string {
  const blocks = [
    `# ${question}`,
    `**${plain(report.answer.headline)}**`,
    bullets(report.answer.reasons),
    ...(report.caveats.length > 0 ? ["## Bear in mind", bullets(report.caveats)] : []),
    ...listSections(report).flatMap(({ title, note, header, rows }) => [
      `## ${plain(title)}`,
      plain(note),
      table(
        header,
        rows.map((row) => row.map(cellText)),
      ),
    ]),
  ];
  return `${blocks.filter((block) => block !== "").join("\n\n")}\n`;
}
