import { path } from "../api.js";
import { h, replace } from "../dom.js";
import { count, number, utc } from "../format.js";
import { lineageGraph } from "../graph.js";
import { downstreamOf, isTroubled, loadLake, relativesOf, worstFirst } from "../lake.js";
import { href, layerOf } from "../names.js";
import { runList } from "../outcomes.js";
import { isEngineer, isProducer, mayFeedAny, mayReadIn, me } from "../role.js";
import { badge, card, failure, figure, heading, list, muted, nothing, notice, runLink, tableLink, unbroken } from "../widgets.js";
import { datasetList } from "./batches.js";

const RUNS = 8;

export async function overview({ api, parameters, remember, renewIn }) {
  const [lake, runs] = await Promise.all([loadLake(api), latestRuns(api).catch((error) => failure(error, "The runs are not known"))]);
  renewIn(30);
  if (lake.tables.length === 0) {
    return [heading("Overview"), gaps(lake) || card(null, noTables())];
  }
  return [
    heading("Overview", { actions: muted(`As of ${utc(Date.now())}`) }),
    gaps(lake),
    figures(lake),
    attention(lake),
    isProducer() ? card("Your datasets", datasetList(lake)) : lineage(lake, parameters, remember),
    runs,
  ];
}

export function noTables() {
  if (isEngineer()) {
    const advice = "A project is a folder of contracts and SQL. These commands make a small one and load its first file.";
    return nothing("No tables yet", advice, "assay init mine", "assay apply mine", "assay load signups mine/data/signups.csv");
  }
  return isProducer()
    ? nothing(`There is no contract for ${me().datasets.join(" or ")} yet`, "Applying a contract makes its dataset.", "assay apply DIR")
    : nothing("There is no table that your role may read", "There may be others, which it cannot see.");
}

async function latestRuns(api) {
  const routes = isEngineer() ? ["runs?"] : me().datasets.map((dataset) => path`runs?dataset=${dataset}&`);
  const found = (await Promise.all(routes.map((route) => api.first(`${route}limit=${RUNS}`)))).flat();
  const runs = [...new Map(found.map((run) => [run.run_id, run])).values()]
    .sort((a, b) => new Date(b.started_at) - new Date(a.started_at))
    .slice(0, RUNS);
  return runs.length > 0 && card(["Latest runs", h("a", { href: href(["runs"]) }, "All runs")], runList(runs));
}

export function gaps(lake) {
  return lake.gaps.length > 0 && notice("warn", "Health is not fully known", lake.gaps.map((gap) => h("p", gap)));
}

/** Trouble is counted upstream of the role's own tables too. A service that is silent may hide some. */
function figures({ tables, datasets, gaps: silent }) {
  const own = tables.filter((table) => table.own);
  const having = (among, ...states) => among.filter(({ health }) => states.includes(health.state)).length;
  const rejected = tables.reduce((sum, table) => sum + (table.rejected ?? 0), 0);
  const majors = datasets.flatMap((dataset) => dataset.majors);
  const changing = majors.filter(({ state, in_review }) => state === "deprecated" || (state === "live" && in_review)).length;
  const text = (amount) => (silent.length === 0 ? number(amount) : amount > 0 ? `${number(amount)} or more` : "Unknown");
  const shown = (label, amount, tone, link) => figure(label, text(amount), { tone: amount > 0 && tone, link });
  const scope = own.length < tables.length ? ", here or upstream" : "";
  const troubled = (label, tone, ...states) => shown(label + scope, having(tables, ...states), tone, href(["tables"], { health: states.join() }));
  const healthy = silent.length === 0 ? `${number(having(own, "healthy"))} of ${number(own.length)}` : "Unknown";
  return h(
    "div.figures",
    figure("Healthy tables", healthy, { link: href(["tables"]) }),
    troubled("Blocked or failed", "bad", "blocked", "failed"),
    troubled("Stale or behind", "warn", "stale", "behind", "held"),
    mayReadIn("quarantine") && shown("Rows in quarantine", rejected, null, href(["quarantine"])),
    mayFeedAny() && shown("Deprecated or in review", changing, null, href(["deprecations"])),
  );
}

/** Only the tables at which a trouble starts. Bronze is late together with its silver table, which speaks for it. */
function attention(lake) {
  const origins = lake.tables
    .filter(({ table, health }) => health.origin === table && !(health.state === "stale" && layerOf(table) === "bronze"))
    .sort(worstFirst);
  function reached({ table }) {
    const tables = downstreamOf(lake, [table]);
    const consumers = lake.consumers.filter(({ reads }) => reads.some((read) => tables.has(read)));
    const parts = [tables.size > 1 && count(tables.size - 1, "table"), consumers.length && count(consumers.length, "consumer")];
    return parts.some(Boolean) && unbroken(muted(parts.filter(Boolean).join(", ")));
  }
  return (
    origins.length > 0 &&
    card(
      "Needs attention",
      list("Needs attention", origins, {
        Health: ({ health }) => badge(health.state),
        Table: ({ table }) => tableLink(table),
        Why: ({ health }) => [health.why, " ", health.run_id && unbroken(runLink(health.run_id, "See the run"))],
        Owner: ({ owner }) => unbroken(owner),
        Downstream: !isProducer() && reached,
      }),
    )
  );
}

function lineage(lake, parameters, remember) {
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the graph", oninput: change });
  const troubled = h("input", { type: "checkbox", onchange: change });
  const place = h("div");
  filter.value = parameters.filter ?? "";
  troubled.checked = Boolean(parameters.troubled);

  function draw() {
    const text = filter.value.trim().toLowerCase();
    const wanted = lake.tables.filter((table) => table.table.includes(text) && (!troubled.checked || isTroubled(table)));
    const shown = relativesOf(lake, wanted.map(({ table }) => table));
    return replace(place, shown.length > 0 ? lineageGraph(lake, shown) : nothing("No table matches"));
  }
  function change() {
    remember({ filter: filter.value, troubled: troubled.checked });
    draw();
  }
  return card(["Lineage", [h("label.row.muted", troubled, "Only what is in trouble"), filter]], draw());
}
