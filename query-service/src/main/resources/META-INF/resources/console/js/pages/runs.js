import { h } from "../dom.js";
import { href } from "../names.js";
import { runList } from "../outcomes.js";
import { isProducer, mayFeed, me } from "../role.js";
import { uploadButton } from "../upload.js";
import { card, heading, nothing, notForYou, pager, tabs } from "../widgets.js";

export async function runs({ api, parameters: { dataset = me().datasets[0], deliveries, after }, renewIn }) {
  if (dataset && !mayFeed(dataset)) {
    return [heading(`Runs of ${dataset}`), notForYou()];
  }
  const asked = Object.entries({ dataset, deliveries: deliveries && true, after, limit: 50 }).filter(([, value]) => value);
  const page = await api.get(`runs?${new URLSearchParams(asked)}`);
  renewIn(10);
  const none = deliveries
    ? nothing("No deliveries yet", "A delivery is batches of several datasets, which are published together or not at all.", "assay deliver DIR")
    : nothing("No runs yet", "Each load, and each apply that changes a table, is a run.");
  const others = isProducer()
    ? me().datasets.filter((name) => name !== dataset).map((name) => [h("a", { href: href(["runs"], { dataset: name }) }, `Runs of ${name}`), " "])
    : dataset && h("a", { href: href(["runs"]) }, "Show those of all datasets");
  return [
    heading(dataset ? `Runs of ${dataset}` : "Runs", { below: others, actions: dataset && uploadButton(dataset) }),
    tabs("Kinds of run", [
      { title: "All", link: href(["runs"], { dataset }), current: !deliveries },
      { title: "Deliveries", link: href(["runs"], { dataset, deliveries: true }), current: Boolean(deliveries) },
    ]),
    card(null, page.items.length > 0 ? runList(page.items) : none),
    pager(["runs"], { dataset, deliveries, after }, page.next),
  ];
}
