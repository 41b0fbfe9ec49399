import { path } from "../api.js";
import { h } from "../dom.js";
import { number, utc } from "../format.js";
import { card, list, nothing, pager, runLink } from "../widgets.js";

export async function versions({ api, table, parameters: { after } }) {
  const page = await api.get(path`tables/${table.table}/versions?limit=50` + (after ? path`&after=${after}` : ""));
  if (page.items.length === 0) {
    return card(null, nothing("Nothing has been published yet"));
  }
  const cause = ({ rollback, batch_id }) =>
    rollback ? runLink(rollback.run_id, `Rollback to version ${rollback.to}`) : batch_id && `Batch ${batch_id}`;
  return [
    card(
      null,
      list("Versions", page.items, {
        "#Version": ({ version }) => version,
        Published: ({ published_at }) => utc(published_at),
        "#Rows": ({ rows }) => number(rows),
        "Made by": cause,
        "Iceberg snapshot": ({ snapshot_id }) => h("code.muted", snapshot_id),
      }),
    ),
    pager(["tables", table.table, "versions"], { after }, page.next),
  ];
}
