import { h, replace } from "../dom.js";
import { count, number, utc } from "../format.js";
import { lineageGraph } from "../graph.js";
import { downstreamOf, isTroubled, loadLake, relativesOf, worstFirst } from "../lake.js";
import { href, layerOf } from "../names.js";
import { runList } from "../outcomes.js";
import { badge, card, figure, heading, list, muted, nothing, notice, runLink, tableLink, unbroken } from "../widgets.js";

export async function overview({ api, parameters, remember, renewIn }) {
  const [lake, recent] = await Promise.all([loadLake(api), api.first("runs?limit=8").catch(() => [])]);
  renewIn(30);
  if (lake.tables.length === 0) {
    const advice = "A project is a folder of contracts and SQL. These commands make a small one and load its first file.";
    const start = ["assay init mine", "assay apply mine", "assay load signups mine/data/signups.csv"];
    return [heading("Overview"), card(null, nothing("No tables yet", advice, ...start))];
  }
  return [
    heading("Overview", { actions: muted(`As of ${utc(Date.now())}`) }),
    gaps(lake),
    figures(lake),
    attention(lake),
    lineage(lake, parameters, remember),
    recent.length > 0 && card(["Latest runs", h("a", { href: href(["runs"]) }, "All runs")], runList(recent)),
  ];
}

export function gaps(lake) {
  return lake.gaps.length > 0 && notice("warn", "Health is not fully known", lake.gaps.map((gap) => h("p", gap)));
}

function figures({ tables, datasets }) {
  const having = (...states) => tables.filter(({ health }) => states.includes(health.state)).length;
  const rejected = tables.reduce((sum, table) => sum + (table.rejected ?? 0), 0);
  const deprecated = datasets.flatMap(({ majors }) => majors).filter(({ state }) => state === "deprecated").length;
  const shown = (label, amount, tone, link) => figure(label, number(amount), { tone: amount > 0 && tone, link });
  const filtered = (health) => href(["tables"], { health });
  return h(
    "div.figures",
    figure("Healthy tables", `${number(having("healthy"))} of ${number(tables.length)}`, { link: href(["tables"]) }),
    shown("Blocked or failed", having("blocked", "failed"), "bad", filtered("blocked,failed")),
    shown("Stale or behind", having("stale", "behind", "held"), "warn", filtered("stale,behind,held")),
    shown("Rows in quarantine", rejected, null, href(["quarantine"])),
    shown("Deprecations", deprecated, null, href(["deprecations"])),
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
    return unbroken(muted(parts.filter(Boolean).join(", ")));
  }
  return (
    origins.length > 0 &&
    card(
      "Needs attention",
      list("Needs attention", origins, {
        Health: ({ health }) => badge(health.state),
        Table: ({ table }) => tableLink(table),
        Why: ({ health }) => [health.why, " ", health.runId && unbroken(runLink(health.runId, "See the run"))],
        Owner: ({ owner }) => unbroken(owner),
        Downstream: reached,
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
