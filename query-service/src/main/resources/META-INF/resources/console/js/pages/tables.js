import { h, replace } from "../dom.js";
import { count, number, percent } from "../format.js";
import { loadLake } from "../lake.js";
import { href } from "../names.js";
import { badge, card, heading, list, muted, nothing, tableLink, time } from "../widgets.js";
import { gaps, noTables } from "./overview.js";

export async function tables({ api, parameters, remember }) {
  const lake = await loadLake(api);
  const states = parameters.health?.split(",");
  const listed = lake.tables.filter(({ own, health }) => (states ? states.includes(health.state) : own));
  const filter = h("input", { type: "search", placeholder: "Name, owner or domain", "aria-label": "Filter the tables" });
  const place = h("div.stack");
  filter.value = parameters.filter ?? "";
  filter.addEventListener("input", () => {
    remember({ ...parameters, filter: filter.value });
    draw();
  });

  function draw() {
    const matches = ({ table, owner, domain }) => [table, owner, domain].join(" ").toLowerCase().includes(filter.value.trim().toLowerCase());
    const shown = listed.filter(matches);
    return replace(place, shown.length > 0 ? tableList(shown) : nothing("No table matches"));
  }
  const below = states
    ? [`Those that are ${states.join(" or ")}. `, h("a", { href: href(["tables"]) }, "Show all")]
    : count(listed.length, "table");
  return [heading("Tables", { below, actions: filter }), gaps(lake), card(null, lake.tables.length > 0 ? draw() : noTables())];
}

function tableList(shown) {
  const share = ({ freshness }) => freshness?.share_in_sla ?? null;
  return list("Tables", shown, {
    Table: ({ table, state }) => [tableLink(table), " ", state === "deprecated" && badge(state)],
    Health: ({ health }) => badge(health.state),
    "#Rows": (table) => table.own && (table.view ? muted("view") : number(table.rows)),
    Published: ({ published_at }) => published_at && time(published_at),
    "#In SLA": (table) => share(table) !== null && percent(share(table)),
    Owner: ({ owner }) => owner,
    Contract: ({ contract, contract_version }) => contract && muted(`${contract} ${contract_version}`),
  });
}
