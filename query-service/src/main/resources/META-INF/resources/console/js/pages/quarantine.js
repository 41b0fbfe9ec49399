import { path } from "../api.js";
import { cells } from "../cells.js";
import { strip } from "../charts.js";
import { h } from "../dom.js";
import { csvButton } from "../download.js";
import { count, number } from "../format.js";
import { href, layerOf, nameOf, sqlName, sqlText, stemOf } from "../names.js";
import { isEngineer, mayRead } from "../role.js";
import { card, heading, list, muted, nothing, notForYou, pager, tableLink, time } from "../widgets.js";
import { correctButton, dismissButton, fixFileButton } from "./quarantine-actions.js";

const ROWS = 100;
const REASONS = 200;

export async function quarantines({ api }) {
  const tables = (await api.all("tables"))
    .filter(({ table, rows }) => layerOf(table) === "quarantine" && rows > 0)
    .sort((a, b) => b.rows - a.rows);
  return [
    heading("Quarantine", { below: "Rows that broke their contract, each kept with its reasons." }),
    card(
      null,
      tables.length === 0
        ? nothing(isEngineer() ? "Nothing is in quarantine" : "Nothing is in the quarantines that your role can see", "A row that breaks a rule of its contract would be kept here.")
        : list("Quarantines", tables, {
            Table: ({ table }) => h("a", { href: href(["quarantine", table]) }, table),
            "#Rows": ({ rows }) => number(rows),
            Share: ({ rows }) => share(rows, tables[0].rows),
            "Last changed": ({ published_at }) => time(published_at),
            Contract: ({ contract, contract_version }) => muted(`${contract} ${contract_version}`),
          }),
    ),
  ];
}

const share = (rows, most) => strip([{ value: rows, tone: "bad" }, { value: most - rows, tone: "gap" }]);

export async function quarantine({ api, segments: [name], parameters }) {
  if (!mayRead(name)) {
    return [heading(name), notForYou()];
  }
  const { table, rows: total } = await api.get(path`tables/${name}`);
  const batch = /^\d{1,18}$/.test(parameters.batch) ? parameters.batch : null;
  const { reason } = parameters;
  const [after, afterBatch, afterRow] = /^(\d{1,18}):(\d{1,18})$/.exec(parameters.after) ?? [];
  const here = (narrowed) => href(["quarantine", table], narrowed);
  const title = heading(table, {
    below: [`${count(total, "row")} kept out of `, tableLink(`silver.${nameOf(table)}`)],
    actions: [
      batch && h("a.button", { href: here({ reason }) }, `Batch ${batch} only: show all batches`),
      reason && h("a.button", { href: here({ batch }) }, "Show all reasons"),
    ],
  });
  if (total === 0) {
    return [title, card(null, nothing("Nothing is in this quarantine", "No row was rejected, or all have since been corrected, dismissed or admitted."))];
  }

  const inBatch = `FROM ${sqlName(table)} WHERE ${batch ? `_batch_id = ${batch}` : "true"}`;
  const matching = `${inBatch} ${reason ? `AND list_contains(_reasons, ${sqlText(reason)})` : ""}`;
  const onward = after ? `AND (_batch_id < ${afterBatch} OR (_batch_id = ${afterBatch} AND _row > ${afterRow}))` : "";
  const order = "ORDER BY _batch_id DESC, _row";
  const [reasons, rows] = await Promise.all([
    api.query(
      `SELECT reason, count(*), min(_batch_id), max(_batch_id)
       FROM (SELECT unnest(list_distinct(_reasons)) AS reason, _batch_id ${inBatch}) GROUP BY 1 ORDER BY 2 DESC, 1`,
      REASONS,
    ),
    api.query(
      `SELECT _batch_id, _row, * EXCLUDE (_batch_id, _row, _reasons, _source, _raw), _reasons, _source, _raw ${matching} ${onward} ${order}`,
      ROWS,
    ),
  ]);
  const dataset = stemOf(table);
  const tools = [
    csvButton(`${nameOf(table)}-rejects`, `SELECT _batch_id, _row, * EXCLUDE (_batch_id, _row) ${matching} ${order}`),
    isEngineer() && fixFileButton(dataset),
    isEngineer() && batch && !reason && rows.rows.length > 0 && dismissButton(dataset, batch),
  ];
  return [
    title,
    reasons.rows.length > 0 &&
      card(
        [reasons.truncated ? `The ${REASONS} commonest reasons` : "By reason", muted("A row may break several rules")],
        list("Reasons", reasons.rows, {
          Reason: ([text]) => h("a", { href: here({ batch, reason: text }), "aria-current": text === reason }, text),
          "#Rows": ([, broken]) => number(broken),
          Share: ([, broken]) => share(Number(broken), Number(reasons.rows[0][1])),
          Batches: ([, , first, last]) => (first === last ? first : `${first} to ${last}`),
        }),
      ),
    card(
      [`${after ? "The next " : rows.truncated ? "The newest " : ""}${count(rows.rows.length, "row")}`, tools],
      rows.rows.length > 0 ? rejectedRows(dataset, rows) : nothing("No row matches", "They may since have been corrected, dismissed or admitted."),
    ),
    pager(["quarantine", table], { batch, reason, after }, rows.truncated && rows.rows.at(-1).slice(0, 2).join(":")),
  ];
}

/** Marks each cell that a reason names, and lists the reasons one to a line. */
function rejectedRows(dataset, { columns, rows }) {
  const at = columns.findIndex(({ name }) => name === "_reasons");
  const readable = rows.map((row) => row.with(at, JSON.parse(row[at]).join("\n")));
  const isAtFault = (row, column) =>
    row[at].split("\n").some((reason) => [":", ".", "["].some((mark) => reason.startsWith(column + mark)));
  const buttons = (n) => [correctButton(dataset, columns, readable[n], isAtFault), dismissButton(dataset, ...rows[n].slice(0, 2))];
  return cells("Rejected rows", { columns, rows: readable }, { isAtFault, actionsOf: isEngineer() && buttons });
}
