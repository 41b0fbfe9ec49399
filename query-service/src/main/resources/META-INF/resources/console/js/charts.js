import { h } from "./dom.js";

const share = (part, whole) => `${(100 * part) / whole}%`;

/** The least round number that is not below the value. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 5, 6, 8, 10].map((step) => step * power).find((top) => top >= value);
}

/**
 * @param {{name: string, title: string, link: ?string, parts: {value: number, tone: string}[]}[]} bars oldest first
 * @param {{format: Function, limit: ?number}} scale
 */
export function barChart(bars, { format, limit }) {
  const heights = bars.map(({ parts }) => parts.reduce((sum, part) => sum + part.value, 0));
  const top = roundUp(Math.max(...heights, limit ?? 0) || 1);
  const column = ({ title, link, parts }) =>
    h(
      link ? "a.column" : "span.column",
      // The list of runs has the same links, without a stop of the Tab key for each bar.
      { title, "aria-label": title, href: link, tabindex: link && -1, role: link ? null : "img" },
      parts
        .filter(({ value }) => value > 0)
        .map(({ value, tone }) => h("i", { class: tone, style: { height: share(value, top) } })),
    );
  const under = { style: { minWidth: share(1, bars.length) } };
  return h(
    "figure.chart",
    h("div.scale", h("span", format(top)), h("span", format(0))),
    h("div.plot", bars.map(column), limit > 0 && h("span.limit", { style: { bottom: share(limit, top) } })),
    h("figcaption.ends", [...new Set([bars[0], bars.at(-1)])].map(({ name }) => h("span", name, under))),
  );
}

/** @param {{value: number, tone: string, title: ?string}[]} parts side by side; the tone `gap` leaves room */
export function strip(parts) {
  return h(
    "div.strip",
    { "aria-hidden": true },
    parts
      .filter(({ value }) => value > 0)
      .map(({ value, tone, title }) => h("i", { class: tone, title, style: { flex: `${value} 1 0` } })),
  );
}

/** @param {[string, ...*][]} entries each a tone and its text */
export const legend = (entries) => h("ul.row.legend", entries.map(([tone, ...text]) => h("li", { class: tone }, text)));
