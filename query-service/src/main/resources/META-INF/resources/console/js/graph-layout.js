// Gives each node a column and a row. Lanes go from left to right, and an edge never runs backwards or within a column.

import { LAYERS } from "./names.js";

const LANES = ["sources", ...LAYERS, "consumers"];

/**
 * @param {{id: string, lane: string, inputs: string[]}[]} nodes whose inputs are among them; each gets `column` and `row`
 * @returns {{lanes: {name: string, first: number, columns: number, nodes: number}[], columns: number, rows: number}}
 */
export function layOut(nodes) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const inputsOf = (node) => node.inputs.map((id) => byId.get(id));
  const depthOf = (node) =>
    (node.depth ??= Math.max(0, ...inputsOf(node).map((input) => (input.lane === node.lane ? depthOf(input) + 1 : 0))));

  const lanes = [];
  let columns = 0;
  for (const name of LANES) {
    const members = nodes.filter((node) => node.lane === name);
    if (members.length > 0) {
      members.forEach((node) => (node.column = columns + depthOf(node)));
      lanes.push({ name, first: columns, columns: Math.max(...members.map(depthOf)) + 1, nodes: members.length });
      columns += lanes.at(-1).columns;
    }
  }

  // Each group of connected nodes gets a band of rows to itself, so that unrelated edges never cross.
  let rows = 0;
  for (const group of connectedGroups(nodes, inputsOf)) {
    for (let column = 0; column < columns; column++) {
      placeColumn(group.filter((node) => node.column === column), inputsOf, rows);
    }
    alignWithReaders(group, inputsOf);
    rows = Math.max(...group.map((node) => node.row)) + 1;
  }
  return { lanes, columns, rows };
}

function connectedGroups(nodes, inputsOf) {
  const neighbours = new Map(nodes.map((node) => [node, inputsOf(node)]));
  nodes.forEach((node) => inputsOf(node).forEach((input) => neighbours.get(input).push(node)));
  const seen = new Set();
  // Depth first, which keeps the inputs of one model next to each other.
  const visit = (node) => (seen.has(node) ? [] : [seen.add(node) && node, ...neighbours.get(node).flatMap(visit)]);
  return nodes.map(visit).filter((group) => group.length > 0);
}

/** Each node stands as near to the middle of its inputs as those before it allow. */
function placeColumn(members, inputsOf, top) {
  const wanted = (node) => {
    const rows = inputsOf(node).map((input) => input.row);
    return rows.length === 0 ? top : Math.floor(rows.reduce((sum, row) => sum + row) / rows.length);
  };
  let free = top;
  for (const node of members.sort((a, b) => wanted(a) - wanted(b))) {
    node.row = Math.max(free, wanted(node));
    free = node.row + 1;
  }
}

/** Moves sources and bronze down to the first that they feed, which fanning out has pushed below them. */
function alignWithReaders(group, inputsOf) {
  for (const lane of ["bronze", "sources"]) {
    let taken = Infinity;
    for (const node of group.filter((each) => each.lane === lane).sort((a, b) => b.row - a.row)) {
      const fed = group.filter((reader) => inputsOf(reader).includes(node)).map((reader) => reader.row);
      node.row = taken = Math.max(node.row, Math.min(taken - 1, ...(fed.length > 0 ? fed : [node.row])));
    }
  }
}
