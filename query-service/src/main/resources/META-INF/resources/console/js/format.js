const UNITS = [
  [86_400_000, "day"],
  [3_600_000, "hour"],
  [60_000, "minute"],
  [1000, "second"],
];

export const number = (value) => Number(value).toLocaleString("en");

export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${Number(value) === 1 ? noun : plural}`;

export function size(bytes) {
  const [unit, name] = bytes < 1e6 ? [1e3, "kB"] : [1e6, "MB"];
  return bytes < 1e3 ? count(bytes, "byte") : `${number((bytes / unit).toFixed(1))} ${name}`;
}

/** Never 0% or 100% unless it is. */
export function percent(share) {
  if (share > 0 && share < 0.0001) {
    return "<0.01%";
  }
  return `${Number((share < 1 ? Math.min(share * 100, 99.99) : share * 100).toFixed(2))}%`;
}

export const utc = (instant) => `${new Date(instant).toISOString().slice(0, 19).replace("T", " ")} UTC`;

export function relative(instant) {
  const ahead = new Date(instant) - Date.now();
  const unit = UNITS.find(([length]) => Math.abs(ahead) >= 2 * length);
  if (!unit) {
    return "just now";
  }
  const span = count(Math.round(Math.abs(ahead) / unit[0]), unit[1]);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

export function duration(milliseconds) {
  if (milliseconds < 1000) {
    return `${Math.round(milliseconds)} ms`;
  }
  return milliseconds < 120_000 ? `${(milliseconds / 1000).toFixed(1)} s` : `${Math.round(milliseconds / 60_000)} min`;
}

/** A label of the API, such as `already_loaded`, for a person. */
export const words = (label) => label[0].toUpperCase() + label.slice(1).replaceAll("_", " ");

/** `P1DT6H` as `1 day 6 hours`. */
function span(iso) {
  const [date, time = ""] = iso.slice(1).split("T");
  const parts = (text, nouns) => [...text.matchAll(/([\d.]+)(\D)/g)].map(([, n, unit]) => count(n, nouns[unit]));
  return [
    ...parts(date, { Y: "year", M: "month", W: "week", D: "day" }),
    ...parts(time, { H: "hour", M: "minute", S: "second" }),
  ].join(" ");
}

export function promise({ max_age, column, expected_by }) {
  return expected_by ? `a batch by ${expected_by}` : `${column ? `${column} ` : ""}at most ${span(max_age)} old`;
}
