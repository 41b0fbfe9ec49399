import { h } from "../dom.js";
import { href } from "../names.js";
import { runList } from "../outcomes.js";
import { card, heading, nothing, pager } from "../widgets.js";

export async function runs({ api, parameters: { dataset, after }, renewIn }) {
  const asked = Object.entries({ dataset, after, limit: 50 }).filter(([, value]) => value);
  const page = await api.get(`runs?${new URLSearchParams(asked)}`);
  renewIn(10);
  const none = nothing("No runs yet", "Each load, and each apply that changes a table, is a run.", "assay load DATASET FILE");
  return [
    heading(dataset ? `Runs of ${dataset}` : "Runs", { below: dataset && h("a", { href: href(["runs"]) }, "Show all") }),
    card(null, page.items.length > 0 ? runList(page.items) : none),
    pager(["runs"], { dataset, after }, page.next),
  ];
}
