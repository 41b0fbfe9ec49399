// The far end of lineage: each dataset's batches, and the files that they came in.

import { path } from "../api.js";
import { h } from "../dom.js";
import { count, number, size, words } from "../format.js";
import { loadLake } from "../lake.js";
import { href, quarantineOf } from "../names.js";
import { mayFeed } from "../role.js";
import { uploadButton } from "../upload.js";
import { badge, card, heading, list, muted, nothing, notForYou, pager, runLink, tableLink, time } from "../widgets.js";
import { gaps, noTables } from "./overview.js";

const PAGE = 50;
const FILES = 5;
const DATASETS = 10;

export async function datasets({ api }) {
  const lake = await loadLake(api);
  return [
    heading("Batches", { below: "What each dataset has been sent, and in which files." }),
    gaps(lake),
    card(null, lake.datasets.length > 0 ? datasetList(lake) : noTables()),
  ];
}

export function datasetList(lake) {
  const majors = (name, show) => lake.tables.filter(({ dataset, major }) => dataset === name && major !== null).map((table) => h("div", show(table)));
  const rejects = ({ table, rejected }) => (rejected > 0 ? h("a", { href: href(["quarantine", quarantineOf(table)]) }, count(rejected, "row")) : muted("none"));
  return list("Datasets", lake.datasets, {
    Dataset: ({ name }) => h("a", { href: href(["batches", name]) }, name),
    Table: ({ name }) => majors(name, ({ table, health }) => [tableLink(table), " ", badge(health.state)]),
    "Last batch": ({ name }) => majors(name, ({ last_batch: batch }) => (batch ? runLink(batch.run_id, `Batch ${batch.batch_id}`) : muted(lake.gaps.length > 0 ? "unknown" : "none"))),
    "In quarantine": ({ name }) => majors(name, rejects),
    "": ({ name }) => uploadButton(name),
  });
}

export async function batches({ api, segments: [dataset], parameters: { after }, renewIn }) {
  const title = `Batches of ${dataset}`;
  if (!mayFeed(dataset)) {
    return [heading(title), notForYou()];
  }
  const [page] = await Promise.all([
    api.get(path`batches/${dataset}?limit=${PAGE}` + (after ? path`&after=${after}` : "")),
    // It explains a name that is wrong.
    api.get(path`datasets/${dataset}`),
  ]);
  const shown = page.items.length > 0 ? await batchList(api, page.items) : nothing("No batches");
  renewIn(10);
  return [
    heading(title, { actions: [h("a.button", { href: href(["runs"], { dataset }) }, "Runs"), uploadButton(dataset)] }),
    card(null, shown),
    pager(["batches", dataset], { after }, page.next),
  ];
}

export async function latestFiles(api, names) {
  const newest = (await Promise.all(names.slice(0, DATASETS).map((name) => api.first(path`batches/${name}?limit=1`)))).flat();
  const links = names.map((name) => h("a", { href: href(["batches", name]) }, name));
  return newest.length > 0 && card(["The newest batch of each dataset behind it", [muted("All batches of"), links]], await batchList(api, newest, true));
}

/** How these batches stand now, in each major. */
export async function verdictsOn(api, wanted) {
  const routes = [...Map.groupBy(wanted, ({ dataset }) => dataset)].map(
    ([dataset, some]) => path`verdicts/${dataset}?` + some.map(({ batch_id }) => path`batch=${batch_id}`).join("&"),
  );
  return (await Promise.all(routes.map((route) => api.all(route)))).flat();
}

export const standingOf = ({ status }) => ({ void: "given_up", inherited: "published" })[status] ?? status;

export async function batchList(api, shown, ofSeveralDatasets = false) {
  const verdicts = await verdictsOn(api, shown);
  function standing({ dataset, batch_id, bronze }) {
    const own = verdicts.filter((verdict) => verdict.dataset === dataset && verdict.batch_id === batch_id).sort((a, b) => a.major - b.major);
    const line = (verdict) =>
      h("div.unbroken", runLink(verdict.status !== "expired" && verdict.run_id, badge(standingOf(verdict))), own.length > 1 && muted(` in v${verdict.major}`));
    return own.length > 0 ? own.map(line) : [badge("warning", bronze ? "Not checked yet" : "Not read"), " ", h("a", { href: href(["runs"], { dataset }) }, "See the runs")];
  }
  return list("Batches", shown, {
    Batch: ({ dataset, batch_id }) => `${ofSeveralDatasets ? `${dataset}, batch ` : ""}${batch_id}`,
    "In silver": standing,
    Files: ({ files }) => [
      files.slice(0, FILES).map(({ name, bytes, sha256 }) => h("div", { title: `SHA-256 ${sha256}` }, h("bdi", name), " ", muted(size(bytes)))),
      files.length > FILES && muted(`and ${count(files.length - FILES, "more file")}`),
    ],
    "#Rows": ({ bronze }) => bronze && number(bronze.rows),
    "Came by": cameBy,
    Landed: ({ landed_at }) => time(landed_at),
  });
}

function cameBy({ feed, substitution }) {
  const way = feed.source ? `Source ${feed.source}` : feed.kind === "http" ? "HTTP" : words(feed.kind);
  const settles = substitution && [`${words(substitution.kind)} of batch ${substitution.of}`, substitution.by && ` by ${substitution.by}`];
  return [settles ?? way, feed.delivery && h("div.muted", `in delivery ${feed.delivery}`), substitution?.reason && h("div.muted", substitution.reason)];
}
