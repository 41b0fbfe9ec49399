import { path } from "../api.js";
import { h } from "../dom.js";
import { count, number, percent } from "../format.js";
import { badge, list, muted } from "../widgets.js";

const size = (value) => number(value.toPrecision(3));

const METRICS = {
  rows: ["Rows", (value) => number(Math.round(value))],
  size: ["Typical size", size],
  filled: ["Filled", percent],
  non_zero: ["Other than zero", percent],
  negative: ["Negative", percent],
};

/** A batch beside the accepted ones before it. It opens by itself if something stood out. */
export async function profile(api, { dataset, batch_id, major }) {
  const { batches, needed, measures } = await api.get(path`verdicts/${dataset}/${batch_id}/profile/${major}`);
  const shown = (metric, value) => METRICS[metric][1](value);
  const range = ({ metric, earlier: { least, greatest } }) => [...new Set([shown(metric, least), shown(metric, greatest)])].join(" to ");
  const basis =
    batches < needed
      ? `Batches are judged against the usual once ${needed} of 30 rows or more have been accepted. There were ${batches} before this one.`
      : `The usual is the median of the ${count(batches, "accepted batch", "accepted batches")} before it.`;
  return (
    measures.length > 0 &&
    h(
      "details",
      { open: measures.some(({ unusual }) => unusual) },
      h("summary", "This batch against the usual"),
      h("p", muted(basis)),
      list(`Profile of ${dataset}, version ${major}`, measures.toSorted((a, b) => b.unusual - a.unusual), {
        Column: ({ column }) => column && h("code", column),
        Measure: ({ metric, unusual }) => [METRICS[metric][0], " ", unusual && badge("unusual")],
        "#This batch": ({ metric, value }) => shown(metric, value),
        "#Usual": ({ metric, earlier }) => earlier && shown(metric, earlier.median),
        "#Earlier batches": (measure) => measure.earlier && muted(range(measure)),
      }),
    )
  );
}
