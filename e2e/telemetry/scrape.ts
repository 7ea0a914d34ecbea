import { createRequire } from "node:module";

type Labels = Record<string, string>;
type Family = { name: string; metrics: { labels?: Labels; value?: string; count?: string }[] };

const parse: (text: string) => Family[] = createRequire(import.meta.url)("parse-prometheus-text-format");

/** Reads metrics with a parser that is not Tandem's. */
export function readMetrics(text: string) {
  // It drops a histogram's labels, so those are read as plain series.
  const families = parse(text.replace(/^# (HELP \S+_seconds .*|TYPE \S+ histogram)\n/gm, ""));
  /** The sum of the series that have these labels, or undefined if there are none. */
  function value(name: string, wanted: Labels = {}): number | undefined {
    const series = families
      .filter((family) => family.name === name)
      .flatMap(({ metrics }) => metrics)
      .filter(({ labels = {} }) => Object.entries(wanted).every(([key, each]) => labels[key] === each));
    return series.length === 0 ? undefined : series.reduce((sum, { value }) => sum + Number(value), 0);
  }
  return { text, value };
}

export const scrape = async (url: string) => readMetrics(await (await fetch(`${url}/metrics`)).text());
