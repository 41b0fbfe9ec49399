import { path } from "../api.js";
import { h } from "../dom.js";
import { number, utc } from "../format.js";
import { href, stemOf } from "../names.js";
import { isEngineer } from "../role.js";
import { card, later, list, muted, nothing, pager, runLink, tableLink } from "../widgets.js";

const addressOf = (table, version, after) => href(["tables", table, "versions"], { version, after });

export async function versions({ api, lake, table: { table }, parameters: { after, version } }) {
  const page = await api.get(path`tables/${table}/versions?limit=50` + (after ? path`&after=${after}` : ""));
  if (page.items.length === 0) {
    return card(null, nothing("Nothing has been published yet"));
  }
  const chosen = version ?? String(page.items[0].version);
  const link = (n) => (isEngineer() ? h("a", { href: addressOf(table, n, after), "aria-current": String(n) === chosen }, `Version ${n}`) : `Version ${n}`);
  const cause = ({ rollback, batch_id }) =>
    rollback ? [runLink(isEngineer() && rollback.run_id, `Rollback to version ${rollback.to}`), rollback.reason && muted(`: ${rollback.reason}`)] : batch_id && `Batch ${batch_id}`;
  return [
    isEngineer() && later(provenance(api, lake, table, chosen)),
    card(
      "Versions",
      list("Versions", page.items, {
        Version: (each) => link(each.version),
        Published: ({ published_at }) => utc(published_at),
        "#Rows": ({ rows }) => number(rows),
        "Made by": page.items.some(cause) && cause,
        "Iceberg snapshot": ({ snapshot_id }) => h("code.muted", snapshot_id),
      }),
    ),
    pager(["tables", table, "versions"], { after }, page.next),
  ];
}

async function provenance(api, lake, table, chosen) {
  const { version, upstream } = await api.get(path`tables/${table}/versions/${chosen}`);
  const range = (dataset, { first, last }) =>
    h("div", h("a", { href: href(["batches", dataset], { after: Number(last) + 1 }) }, first === last ? first : `${first} to ${last}`));
  return card(
    `What version ${chosen} was made from`,
    list("Provenance", [version, ...upstream], {
      Table: (each) => tableLink(each.table),
      Version: (each) =>
        each.published ? h("a", { href: addressOf(each.table, each.published.version) }, each.published.version) : muted("no longer kept"),
      Published: ({ published }) => published && utc(published.published_at),
      "#Rows": ({ published }) => published && number(published.rows),
      Contract: ({ contract_version }) => contract_version,
      "Batches and their files": (each) => each.batches?.map((ids) => range(lake.find(each.table)?.dataset ?? stemOf(each.table), ids)),
    }),
  );
}
