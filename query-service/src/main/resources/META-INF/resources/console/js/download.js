import { action } from "./actions.js";
import { Problem } from "./api.js";
import { isNumeric } from "./cells.js";
import { h } from "./dom.js";
import { number } from "./format.js";

const MOST_CSV_ROWS = 100_000;

// As FormulaGuard does on the server, which takes the apostrophe off a corrected file again.
const FORMULA = /^'* *[=+\-@\t\r\n＝＋－＠]/;
const NEGATIVE_NUMBER = /^-[0-9.,]*[0-9]([eE][+-]?[0-9]+)?$/;

const guarded = (text) => (FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text);

/** NULL is the empty cell and empty text is quoted, which is how a load reads them. */
const quoted = (text) => (/^$|[,"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function csv({ columns, rows }) {
  const cell = (text, i) => (text === null ? "" : quoted(isNumeric(columns[i]) ? text : guarded(text)));
  const lines = [columns.map(({ name }) => quoted(guarded(name))), ...rows.map((row) => row.map(cell))];
  // Without the byte order mark, Excel does not read it as UTF-8.
  return new Blob(["\ufeff", ...lines.map((line) => `${line.join(",")}\n`)], { type: "text/csv" });
}

function save(name, content) {
  const address = URL.createObjectURL(content);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** It runs the query again, and saves all of its rows or none. */
export function csvButton(name, sql) {
  return action("Download CSV", async (api) => {
    const result = await api.query(sql, MOST_CSV_ROWS);
    if (result.truncated) {
      throw new Problem("BAD_REQUEST", `It has more than ${number(MOST_CSV_ROWS)} rows. Take Parquet, or the command line's --format csv.`);
    }
    save(`${name}.csv`, csv(result));
  });
}

export const parquetButton = (name, sql) => action("Download Parquet", async (api) => save(`${name}.parquet`, await api.parquet(sql)));
