import type { Estimate } from "../statistics/bootstrap.ts";
import { type Markup, markup } from "./markup.ts";
import { formatEstimate } from "./numbers.ts";
import type { Report } from "./report.ts";
import { armNames } from "./sections/section.ts";

type Series = "gain" | "confidence" | "alone";
type Point = { name: string; series: Series; isArm: boolean; largeCalls: Estimate; exactMatch: Estimate };

const size = { width: 800, height: 440 };
const frame = { left: 64, right: 770, top: 48, bottom: 384 };

function listPoints({ overall, sweep }: Report): Point[] {
  const arms = overall.arms.flatMap((row): Point[] => {
    const { arm } = row;
    const series = arm === "small" || arm === "large" ? "alone" : arm;
    const isPlotted = series === "alone" || series === "gain" || series === "confidence";
    return isPlotted ? [{ ...row, name: armNames[arm], series, isArm: true }] : [];
  });
  const swept = sweep.map(
    (row): Point => ({
      ...row,
      name: `${armNames[row.arm]}, dial ${row.dial}`,
      series: row.arm,
      isArm: false,
    }),
  );
  return [...swept, ...arms].sort((a, b) => (a.largeCalls.value ?? 0) - (b.largeCalls.value ?? 0));
}

/** Round percentages that take in every interval. */
function ticksFor(points: Point[]): number[] {
  const percents = points.flatMap(({ exactMatch }) =>
    Object.values(exactMatch).flatMap((end) => (end === null ? [] : [end * 100])),
  );
  const [least, most] = [Math.min(...percents), Math.max(...percents)];
  const step = [1, 2, 5, 10].find((candidate) => (most - least) / candidate <= 7) ?? 20;
  const first = Math.min(Math.floor(least / step), 100 / step - 1);
  const count = Math.max(Math.ceil(most / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

function shape(series: Series, x: number, y: number, isArm: boolean): Markup {
  const [r, kind] = isArm ? [6, "mark arm"] : [3.5, "mark"];
  if (series === "gain") return markup`<circle class="${kind}" cx="${x}" cy="${y}" r="${r}"/>`;
  const outline =
    series === "confidence" ? `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}` : "m0 -7l7 7l-7 7l-7 -7";
  return markup`<path class="${kind}" d="M${x} ${y}${outline}z"/>`;
}

function legend(points: Point[], hasRandom: boolean): Markup[] {
  const policies = (["gain", "confidence"] as const).filter((name) =>
    points.some(({ series }) => series === name),
  );
  return [...policies, ...(hasRandom ? (["random"] as const) : [])].map((name, index) => {
    const x = frame.left + index * 220;
    const mark = name === "random" ? [] : shape(name, x + 16, 18, false);
    const label = name === "random" ? "Random routing" : armNames[name];
    return markup`<g class="${name}"><path class="curve" d="M${x} 18h32"/>${mark}<text class="label" x="${x + 40}" y="22">${label}</text></g>\n`;
  });
}

/** Exact match against large calls. Undefined when no arm has a case. */
export function renderPlot(report: Report): Markup | undefined {
  const points = listPoints(report);
  if (points.length === 0) return undefined;
  const ticks = ticksFor(points);
  const [floor = 0, ceiling = 100] = [ticks[0], ticks.at(-1)];
  const widest = Math.max(1, ...points.map(({ largeCalls }) => largeCalls.high ?? largeCalls.value ?? 0));
  const between = (from: number, to: number, part: number): number =>
    Math.round((from + (to - from) * part) * 10) / 10;
  const xOf = (share: number | null): number =>
    between(frame.left + 12, frame.right - 12, (share ?? 0) / widest);
  const yOf = (share: number | null): number =>
    between(frame.bottom, frame.top, ((share ?? 0) * 100 - floor) / (ceiling - floor));

  const grid = [
    ...ticks.map((percent) => {
      const y = yOf(percent / 100);
      return markup`<path class="grid" d="M${frame.left} ${y}H${frame.right}"/><text x="${frame.left - 8}" y="${y + 4}" text-anchor="end">${percent}%</text>\n`;
    }),
    ...[0, 25, 50, 75, 100].map((percent) => {
      const x = xOf(percent / 100);
      return markup`<path class="grid" d="M${x} ${frame.bottom}v6"/><text x="${x}" y="${frame.bottom + 22}" text-anchor="middle">${percent}%</text>\n`;
    }),
  ];
  const curves = (["alone", "confidence", "gain"] as const).flatMap((series) => {
    const own = points.filter((point) => point.series === series);
    const path = own.map(({ largeCalls, exactMatch }) => `${xOf(largeCalls.value)} ${yOf(exactMatch.value)}`);
    const name = series === "alone" ? "random" : series;
    return own.length > 1
      ? [markup`<g class="${name}"><path class="curve" d="M${path.join("L")}"/></g>\n`]
      : [];
  });
  const marks = points.map(({ name, series, isArm, largeCalls, exactMatch }) => {
    const [x, y] = [xOf(largeCalls.value), yOf(exactMatch.value)];
    const tall = exactMatch.low === null ? "" : `M${x} ${yOf(exactMatch.low)}V${yOf(exactMatch.high)}`;
    const wide = largeCalls.low === null ? "" : `M${xOf(largeCalls.low)} ${y}H${xOf(largeCalls.high)}`;
    const [shift, anchor] = x < size.width / 2 ? [10, "start"] : [-10, "end"];
    const labelY = anchor === "end" || y > frame.bottom - 24 ? y - 14 : y + 22;
    const label = markup`<text class="label" x="${x + shift}" y="${labelY}" text-anchor="${anchor}">${name}</text>`;
    const title = `${name}: exact match ${formatEstimate(exactMatch, "share")}, large calls ${formatEstimate(largeCalls, "share")}`;
    return markup`<g class="${series}"><title>${title}</title><path class="whisker" d="${tall + wide}"/>${shape(series, x, y, isArm)}${series === "alone" ? label : []}</g>\n`;
  });
  const hasRandom = points.filter(({ series }) => series === "alone").length === 2;
  return markup`<svg viewBox="0 0 ${size.width} ${size.height}" role="img" aria-label="Exact match against large calls. The tables below give every point.">
${grid}<text x="${(frame.left + frame.right) / 2}" y="${size.height - 8}" text-anchor="middle">Cases that call the large model</text>
<text transform="translate(16 ${(frame.top + frame.bottom) / 2}) rotate(-90)" text-anchor="middle">First-shown exact match</text>
${legend(points, hasRandom)}${curves}${marks}</svg>`;
}
