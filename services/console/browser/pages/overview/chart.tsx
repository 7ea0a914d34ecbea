import { useState } from "preact/hooks";
import { Choice } from "../../parts/choice.tsx";
import { type Column, Table } from "../../parts/listing.tsx";
import type { Measure, Point } from "./measures.ts";
import { Plot } from "./plot.tsx";

export function Chart({ measure, points }: { measure: Measure; points: Point[] }) {
  const [asTable, setAsTable] = useState(false);
  const columns: Column<Point>[] = [
    { title: "Day", cell: ({ day }) => day },
    ...measure.series.map(({ name }, index) => ({
      title: name,
      kind: "number" as const,
      cell: ({ values }: Point) => measure.format(values[index] ?? null),
    })),
  ];
  return (
    <section class="card chart" aria-label={measure.title}>
      <div class="card-head">
        <div>
          <h2>{measure.title}</h2>
          <small>{measure.note}</small>
        </div>
        <Choice
          label={`Show ${measure.title} as`}
          options={[
            [false, "Chart"],
            [true, "Table"],
          ]}
          value={asTable}
          onChange={setAsTable}
        />
      </div>
      {asTable ? (
        <Table
          label={`${measure.title} by day`}
          columns={columns}
          rows={points.toReversed()}
          keyOf={({ day }) => day}
        />
      ) : (
        <>
          <Plot measure={measure} points={points} />
          <ul class="legend">
            {measure.series.map(({ name, colour }) => (
              <li key={name}>
                <i class={`swatch ${colour}`} /> {name}
              </li>
            ))}
          </ul>
        </>
      )}
    </section>
  );
}
