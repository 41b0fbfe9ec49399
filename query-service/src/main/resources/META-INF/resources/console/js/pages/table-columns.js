import { path } from "../api.js";
import { h } from "../dom.js";
import { drawGraph } from "../graph.js";
import { href, layerOf } from "../names.js";
import { mayRead } from "../role.js";
import { card, later, list, looksOf, muted, nothing, notice, tags } from "../widgets.js";

const ROLES_THAT_CARRY_VALUES = ["copied", "transformed", "aggregated", "unknown"];

const addressOf = (table, column) => (mayRead(table) ? href(["tables", table, "columns"], { column }) : href(["tables", table]));

export async function columns({ api, lake, table, declared, parameters }) {
  const lineage = await api.get(path`lineage/${table.table}/columns`);
  // A model that was never built has no table yet, but its SQL says what it will hold.
  const all = table.columns.length > 0 ? table.columns : lineage.columns;
  if (all.length === 0) {
    return card(null, nothing("No columns yet", "The table gets them when it is first written."));
  }
  const among = (described, name) => described?.columns.find((column) => column.name === name);
  const descriptionOf = ({ name, description }) => among(declared, name)?.description ?? description;
  const link = (name) => h("a", { href: addressOf(table.table, name), "aria-current": name === parameters.column }, name);
  const madeFrom = ({ name }) => among(lineage, name)?.inputs.filter(({ role }) => ROLES_THAT_CARRY_VALUES.includes(role));
  return [
    lineage.doubt && notice("warn", "Its lineage is not certain", h("p", lineage.doubt)),
    parameters.column && later(columnLineage(api, lake, `${table.table}.${parameters.column}`)),
    card(
      ["Columns", muted("Choose one to see where its values come from, and where they go")],
      list("Columns", all, {
        Column: ({ name }) => h("code", among(lineage, name) ? link(name) : name),
        Type: ({ type }) => h("code.muted", type),
        Rules: declared && (({ name }) => tags(among(declared, name)?.rules ?? [])),
        Description: all.some(descriptionOf) && ((column) => muted(descriptionOf(column))),
        "Made from": !table.dataset && ((column) => madeFrom(column)?.map(input)),
      }),
    ),
    !table.dataset && lineage.rows.length > 0 && card("What decides which rows it has", h("div", lineage.rows.map(input))),
  ];
}

function input({ table, path: fields, role }) {
  const name = fields.length > 0 ? `${table}.${fields.join(".")}` : `the rows of ${table}`;
  return h("div", h("a.layer", { class: layerOf(table), href: addressOf(table, fields[0]) }, name), " ", muted(role));
}

async function columnLineage(api, lake, target) {
  const { root, nodes, edges } = await api.get(path`lineage/${target}?direction=both&direct=true`);
  const drawn = nodes.map((node) => ({
    id: node.id,
    inputs: edges.filter(({ to }) => to === node.id).map(({ from }) => from),
    title: [node.name, node.doubt].filter(Boolean).join("\n"),
    ...(node.table ? inTable(node, lake) : outside(node)),
  }));
  const doubts = new Set(nodes.flatMap(({ doubt }) => doubt ?? []));
  return card(`Lineage of ${target}`, drawGraph(drawn, root), [...doubts].map((doubt) => h("p.muted", doubt)));
}

function inTable({ table, column, doubt }, lake) {
  return {
    lane: layerOf(table) === "quarantine" ? "silver" : layerOf(table),
    name: column ?? "its rows",
    note: table,
    link: addressOf(table, column),
    ...looksOf(doubt ? "warning" : lake.find(table)?.health?.state),
  };
}

function outside({ kind, name }) {
  const shape = kind === "source" ? "inlet" : "person";
  return { lane: `${kind}s`, name: name.replace(/^consumer /, ""), note: kind, tone: "quiet", shape };
}
