import { h, svg } from "./dom.js";
import { count, words } from "./format.js";
import { layOut } from "./graph-layout.js";
import { icon } from "./icons.js";
import { isStopped, reach, sizeOf } from "./lake.js";
import { href, layerOf, nameOf } from "./names.js";
import { isEngineer } from "./role.js";
import { looksOf, scroller } from "./widgets.js";

// In pixels. Across, they are the least: the graph stretches with the page.
const MARGIN = 16;
const NARROWEST_COLUMN = 160;
const AROUND_TEXT = 2 * MARGIN + 50;
const TOP = 38;
const ROW = 56;
const NODE = 46;

/** The tables by layer, between their sources and the consumers that read them. */
export const lineageGraph = (lake, tables, current) => drawGraph(nodesOf(lake, tables), current);

/**
 * Pointing at a node, or tabbing to it, traces its lineage.
 *
 * @param nodes each with `id`, `lane`, `inputs`, `name`, `note`, `title`, `tone`, `shape` and perhaps `link`
 */
export function drawGraph(nodes, current) {
  const { lanes, columns, rows } = layOut(nodes);
  const height = TOP + rows * ROW + 4;
  const starts = columnStarts(nodes, columns);
  const width = starts.at(-1);
  const across = (pixels) => `${(100 * pixels) / width}%`;
  const span = (first, count, margin) => ({ left: across(starts[first] + margin), width: across(starts[first + count] - starts[first] - 2 * margin) });
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const taken = new Set(nodes.map(({ column, row }) => `${column} ${row}`));
  const edges = nodes.flatMap((to) => to.inputs.map((id) => edge(byId.get(id), to, taken, starts)));
  const leaving = Map.groupBy(edges, ({ from }) => from);

  function trace(start) {
    const above = reach(start, (node) => node.inputs.map((id) => byId.get(id)));
    const below = reach(start, (node) => leaving.get(node)?.map(({ to }) => to) ?? []);
    nodes.forEach((node) => node.element.classList.toggle("traced", above.has(node) || below.has(node)));
    edges.forEach(({ from, to, element }) => element.classList.toggle("traced", above.has(to) || below.has(from)));
    graph.classList.toggle("tracing", start.length > 0);
  }

  nodes.sort((a, b) => a.column - b.column || a.row - b.row);
  for (const node of nodes) {
    const [enter, leave] = [() => trace([node]), () => trace([])];
    node.element = h(
      node.link ? "a.node" : "div.node",
      { class: node.tone, href: node.link, title: node.title, "aria-current": node.id === current && "page" },
      { onmouseenter: enter, onfocus: enter, onmouseleave: leave, onblur: leave },
      { style: { ...span(node.column, 1, MARGIN), top: `${TOP + node.row * ROW}px` } },
      icon(node.shape),
      h("span", h("span.for-readers", `${node.lane} `), h("strong", node.name), h("small", node.note)),
    );
  }
  const graph = h(
    "div.graph",
    { style: { height: `${height}px`, minWidth: `${width}px` } },
    lanes.map((lane) =>
      h(
        "div.lane",
        { style: span(lane.first, lane.columns, 0) },
        h("span.layer", { class: lane.name }, `${words(lane.name)} · ${lane.nodes}`),
      ),
    ),
    svg(
      "svg",
      { class: "edges", viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true },
      edges.map(({ element }) => element),
    ),
    nodes.map(({ element }) => element),
  );
  const frame = scroller("Lineage", { class: "graph-frame" }, graph);
  if (byId.has(current)) {
    centreOnceShown(frame, byId.get(current).element);
  }
  return frame;
}

/** Where each column begins, and the last ends. Each is as wide as its longest name. */
function columnStarts(nodes, columns) {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const { fontFamily } = getComputedStyle(document.body);
  const widthOf = (text, font) => Object.assign(pen, { font: `${font} ${fontFamily}` }).measureText(text).width;
  const needs = ({ name, note }) => Math.ceil(Math.max(widthOf(name, "560 13px"), widthOf(note, "11.5px"))) + AROUND_TEXT;
  const starts = [0];
  for (let column = 0; column < columns; column++) {
    starts.push(starts.at(-1) + Math.max(NARROWEST_COLUMN, ...nodes.filter((node) => node.column === column).map(needs)));
  }
  return starts;
}

function centreOnceShown(frame, node) {
  const observer = new ResizeObserver(() => {
    if (frame.clientWidth > 0) {
      observer.disconnect();
      frame.scrollTo(node.offsetLeft + (node.offsetWidth - frame.clientWidth) / 2, node.offsetTop + (NODE - frame.clientHeight) / 2);
    }
  });
  observer.observe(frame);
}

function nodesOf(lake, tables) {
  const shown = new Set(tables.map(({ table }) => table));
  const among = (names) => names.filter((name) => shown.has(name));
  const consumers = lake.consumers
    .filter(({ reads }) => among(reads).length > 0)
    .map(({ name, reads }) => ({
      id: `consumer ${name}`,
      lane: "consumers",
      inputs: among(reads),
      name,
      title: name,
      note: isEngineer() ? `reads ${count(reads.length, "table")}` : "consumer",
      tone: "quiet",
      shape: "person",
    }));
  const sources = lake.sources.filter(({ feeds }) => among(feeds).length > 0);
  const feeding = ({ table }) => sources.filter(({ feeds }) => feeds.includes(table)).map(sourceId);
  // A history is written together with its silver table, so it stands beside that.
  const isHistory = ({ table, dataset, major }) => dataset && major === null && layerOf(table) === "silver";
  const inputsOf = (table) => ((isHistory(table) && lake.find(table.inputs[0])) || table).inputs;
  return [...tables.map((table) => tableNode(table, [...among(inputsOf(table)), ...feeding(table)])), ...consumers, ...sources.map(sourceNode)];
}

const sourceId = ({ name }) => `source ${name}`;

function sourceNode(source) {
  return {
    id: sourceId(source),
    lane: "sources",
    inputs: [],
    name: source.name,
    note: isStopped(source.state) ? `Last run ${source.state}` : words(source.state),
    link: isEngineer() && href(["sources"]),
    ...looksOf(source.state),
  };
}

function tableNode(table, inputs) {
  const { state, why } = table.health;
  const label = state === "healthy" && table.state === "deprecated" ? table.state : state;
  return {
    id: table.table,
    lane: layerOf(table.table),
    inputs,
    name: nameOf(table.table),
    title: [table.table, why].filter(Boolean).join("\n"),
    note: label === "healthy" && table.own ? sizeOf(table) : words(label),
    link: href(["tables", table.table]),
    ...looksOf(state),
  };
}

/** An edge that skips columns keeps to a free row, or else to the gap between two, so that it touches no node. */
function edge(from, to, taken, starts) {
  const middleOf = (row) => TOP + row * ROW + NODE / 2;
  const bend = (x, row1, row2) => `C${x} ${middleOf(row1)} ${x} ${middleOf(row2)} ${x + MARGIN} ${middleOf(row2)}`;
  const skipped = Array.from({ length: to.column - from.column - 1 }, (_, i) => from.column + 1 + i);
  const isFree = (row) => skipped.every((column) => !taken.has(`${column} ${row}`));
  const via = [from.row, to.row].find(isFree) ?? from.row + (to.row < from.row ? -0.5 : 0.5);
  const across = skipped.length > 0 ? `${bend(starts[skipped[0]], from.row, via)}H${starts[to.column] - MARGIN}` : "";
  const d = `M${starts[from.column + 1] - MARGIN} ${middleOf(from.row)}${across}${bend(starts[to.column], via, to.row)}`;
  return { from, to, element: svg("path", { d }) };
}
