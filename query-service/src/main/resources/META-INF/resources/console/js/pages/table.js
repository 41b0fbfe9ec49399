import { path } from "../api.js";
import { cells } from "../cells.js";
import { h } from "../dom.js";
import { count, utc } from "../format.js";
import { icon } from "../icons.js";
import { recentLake, sizeOf, upstreamOf } from "../lake.js";
import { href, layerOf, sqlName, stemOf } from "../names.js";
import { isEngineer, mayFeed, mayFeedAny, mayRead } from "../role.js";
import { uploadButton } from "../upload.js";
import { badge, card, heading, later, nothing, notForYou, notice, tabs, time } from "../widgets.js";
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
 * @property {Object} table its entry in the lake
 * @property {Object[]} outlines its contract's versions, oldest first; only engineers get them
 * @property {?Object} outline the one in force
 * @property {?Object} declared what that says of this table
 */

const always = () => true;
const readable = (table) => table.readable;

const TABS = [
  { name: "", title: "Summary", content: summary, exists: always, isOpen: always },
  { name: "columns", title: "Columns", content: columns, exists: always, isOpen: readable },
  { name: "rows", title: "Sample rows", content: sample, exists: always, isOpen: readable },
  { name: "contract", title: "Contract", content: contract, exists: always, isOpen: isEngineer },
  { name: "sql", title: "SQL", content: definition, exists: (table) => !table.dataset, isOpen: isEngineer },
  { name: "versions", title: "Versions", content: versions, exists: (table) => !table.view, isOpen: readable },
];

export async function table(visit) {
  const [name, tabName = ""] = visit.segments;
  if (layerOf(name) === "quarantine") {
    return quarantine(visit);
  }
  const lake = await recentLake(visit.api, name);
  if (!lake.find(name)) {
    if (!mayRead(name)) {
      return [heading(name), notForYou()];
    }
    // The API explains a name that is wrong or retired.
    await visit.api.get(path`tables/${name}`);
    return [heading(name), card(null, nothing("It has only just been made", "Reload the page."))];
  }
  const subject = await subjectOf(visit.api, lake, lake.find(name));
  const all = TABS.filter(({ exists }) => exists(subject.table));
  const offered = all.filter(({ isOpen }) => isOpen(subject.table));
  const current = all.find((tab) => tab.name === tabName) ?? all[0];
  const choice = (tab) => ({ title: tab.title, link: href(["tables", subject.table.table, tab.name].filter(Boolean)), current: tab === current });
  return [
    title(subject),
    gaps(lake),
    [...upstreamOf(lake, [subject.table.table])].map((name) => deprecation(lake.find(name), subject.table)),
    !subject.table.readable && current === all[0] && notForYou("this table's rows"),
    offered.length > 1 && tabs("About this table", offered.map(choice)),
    offered.includes(current) ? later(current.content({ ...visit, ...subject })) : notForYou(),
  ];
}

async function subjectOf(api, lake, table) {
  const outlines = table.contract && isEngineer() ? await api.all(path`contracts/outlines?id=${table.contract}`) : [];
  const outline = outlines.find(({ version }) => version === table.contract_version);
  const declared = outline?.datasets.find(({ name }, _, all) => name === stemOf(table.table) || all.length === 1);
  return { lake, table, outlines, outline, declared };
}

function title({ table, outline, declared }) {
  const description = declared?.description ?? outline?.description ?? table.description;
  const query = href(["sql"], { q: `SELECT * FROM ${table.alias ?? table.table} LIMIT 100` });
  const feeds = table.dataset && mayFeed(table.dataset);
  return heading(table.table, {
    beside: [badge(table.health.state), table.retires_at && badge("deprecated")],
    below: table.own && [
      description && [description, h("br")],
      sizeOf(table),
      table.published_at && [" · published ", time(table.published_at)],
      table.alias && ` · also named ${table.alias}`,
    ],
    actions: [
      feeds && h("a.button", { href: href(["runs"], { dataset: table.dataset }) }, icon("run"), "Runs"),
      feeds && uploadButton(table.dataset),
      table.readable && h("a.button", { href: query }, icon("prompt"), "Query"),
    ],
  });
}

function deprecation({ table, retires_at }, shown) {
  return (
    retires_at &&
    notice(
      "warn",
      `${table === shown.table ? "This major version" : `It is built from ${table}, which`} is deprecated. Its notice ${new Date(retires_at) < Date.now() ? "ended" : "ends"} on ${utc(retires_at)}.`,
      mayFeedAny() && h("a", { href: href(["deprecations"]) }, "See who has not moved"),
    )
  );
}

async function sample({ api, table }) {
  if (table.rows === 0 && !table.view) {
    return card(null, nothing("No rows", !table.published_at && !table.dataset && "A model is built once all that it reads is loaded."));
  }
  const result = await api.query(`FROM ${sqlName(table.table)}`, SAMPLE_ROWS);
  return card(`${result.truncated ? "The first" : "All"} ${count(result.rows.length, "row")}`, cells("Sample rows", result));
}

async function definition({ api, table }) {
  const model = await api.get(path`models/${table.table}`);
  return card(model.file, h("pre", { tabindex: 0 }, model.sql.trim()));
}
