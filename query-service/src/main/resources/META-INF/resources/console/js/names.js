// Tables' names, and the addresses of the console's pages.

/** Those that data flows through, which quarantine is not. */
export const LAYERS = ["bronze", "silver", "gold", "platinum"];

export const layerOf = (table) => table.split(".")[0];

export const nameOf = (table) => table.split(".")[1] ?? "";

/** The dataset of a bronze, silver or quarantine table. */
export const stemOf = (table) => nameOf(table).replace(/_v\d+$/, "");

export const silverOf = ({ dataset, major }) => `silver.${dataset}_v${major}`;

export const fedBy = ({ dataset, place }) => (dataset ? [dataset] : (place.tables ?? []).map((table) => table.dataset));

export const quarantineOf = (silver) => `quarantine.${nameOf(silver)}`;

export const sqlName = (table) => `${layerOf(table)}."${nameOf(table)}"`;

export const sqlText = (text) => `'${text.replaceAll("'", "''")}'`;

/** For a command that the user may paste into a shell. */
export const shellWord = (text) => (/^[\w:.@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** `href(["runs"], {dataset: "orders"})` is `#/runs?dataset=orders`. Empty parameters are left out. */
export function href(segments, parameters = {}) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return `#/${segments.map(encodeURIComponent).join("/")}${query && `?${query}`}`;
}
