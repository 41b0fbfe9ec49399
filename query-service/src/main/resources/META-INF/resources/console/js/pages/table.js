import { path } from "../api.js";
import { cells } from "../cells.js";
import { h } from "../dom.js";
import { count, utc } from "../format.js";
import { icon } from "../icons.js";
import { isView, recentLake, sizeOf } from "../lake.js";
import { href, layerOf, sqlName, stemOf } from "../names.js";
import { badge, card, heading, later, nothing, notice, time } from "../widgets.js";
import { gaps } from "./overview.js";
import { quarantine } from "./quarantine.js";
import { columns } from "./table-columns.js";
import { contract } from "./table-contract.js";
import { summary } from "./table-summary.js";
import { versions } from "./table-versions.js";

const SAMPLE_ROWS = 50;

/**
 * @typedef {Object} Subject what a tab is given, beside the visit
 * @property {Object} lake
 * @property {import("../lake.js").Table} table
 * @property {Object[]} outlines its contract's versions, oldest first
 * @property {?Object} outline the one in force
 * @property {?Object} declared what that says of this table
 */

const TABS = [
  { name: "", title: "Summary", content: summary },
  { name: "columns", title: "Columns", content: columns },
  { name: "rows", title: "Sample rows", content: sample },
  { name: "contract", title: "Contract", content: contract },
  { name: "sql", title: "SQL", content: definition, isFor: (table) => table.model },
  { name: "versions", title: "Versions", content: versions, isFor: (table) => !isView(table) },
];

export async function table(visit) {
  const [name, tabName = ""] = visit.segments;
  if (layerOf(name) === "quarantine") {
    return quarantine(visit);
  }
  // Asking for the one table has the API explain a name that is wrong or retired.
  const [lake, described] = await Promise.all([recentLake(visit.api, name), visit.api.get(path`tables/${name}`)]);
  const subject = await subjectOf(visit.api, lake, lake.find(described.table));
  const tabs = TABS.filter(({ isFor }) => !isFor || isFor(subject.table));
  const current = tabs.find((tab) => tab.name === tabName) ?? tabs[0];
  const link = (tab) => href(["tables", described.table, tab.name].filter(Boolean));
  return [
    title(subject),
    gaps(lake),
    deprecation(subject.table),
    h(
      "nav.tabs",
      { "aria-label": "About this table" },
      tabs.map((tab) => h("a", { href: link(tab), "aria-current": tab === current && "page" }, tab.title)),
    ),
    later(current.content({ ...visit, ...subject })),
  ];
}

function unlessForbidden(error) {
  if (error.code !== "FORBIDDEN") {
    throw error;
  }
  return [];
}

async function subjectOf(api, lake, table) {
  const outlines = table.contract ? await api.all(path`contracts/outlines?id=${table.contract}`).catch(unlessForbidden) : [];
  const outline = outlines.find(({ version }) => version === table.contract_version);
  const declared = outline?.datasets.find(({ name }, _, all) => name === stemOf(table.table) || all.length === 1);
  return { lake, table, outlines, outline, declared };
}

function title({ table, outline, declared }) {
  const description = declared?.description ?? outline?.description;
  const query = href(["sql"], { q: `SELECT * FROM ${table.alias ?? table.table} LIMIT 100` });
  return heading(table.table, {
    beside: [badge(table.health.state), table.state === "deprecated" && badge(table.state)],
    below: [
      description && [description, h("br")],
      sizeOf(table),
      table.published_at && [" · published ", time(table.published_at)],
      table.alias && ` · also named ${table.alias}`,
    ],
    actions: [
      table.dataset && h("a.button", { href: href(["runs"], { dataset: table.dataset.name }) }, icon("run"), "Runs"),
      h("a.button", { href: query }, icon("prompt"), "Query"),
    ],
  });
}

function deprecation({ major }) {
  return (
    major?.state === "deprecated" &&
    notice(
      "warn",
      `This major is deprecated. Its notice ends on ${utc(major.retires_at)}.`,
      h("a", { href: href(["deprecations"]) }, "See who has not moved"),
    )
  );
}

async function sample({ api, table }) {
  if (table.rows === 0 && !isView(table)) {
    const load = table.dataset ? [`assay load ${table.dataset.name} FILE`] : [];
    return card(null, nothing("No rows yet", table.model && "A model is built once all that it reads is loaded.", ...load));
  }
  const result = await api.query(`FROM ${sqlName(table.table)}`, SAMPLE_ROWS);
  return card(`${result.truncated ? "The first" : "All"} ${count(result.rows.length, "row")}`, cells("Sample rows", result));
}

async function definition({ table: { model } }) {
  return card(model.file, h("pre", { tabindex: 0 }, model.sql.trim()));
}
