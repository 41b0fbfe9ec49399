// The lake at a glance, as `GET overview` gives it to this role.

import { count } from "./format.js";

const TROUBLES = ["failed", "blocked", "stale", "held", "behind"];

export const isTroubled = (table) => TROUBLES.includes(table.health.state);

export const worstFirst = (a, b) => TROUBLES.indexOf(a.health.state) - TROUBLES.indexOf(b.health.state);

const RECENT_MILLISECONDS = 10_000;

let last = null;

export const forgetLake = () => (last = null);

/** For going from tab to tab and from table to table. */
export function recentLake(api, table) {
  return last?.lake.find(table) && Date.now() - last.at < RECENT_MILLISECONDS ? last.lake : loadLake(api);
}

/** Each table has the fields of its description too, unless it is listed only because another is built from it. */
export async function loadLake(api) {
  const overview = await api.get("overview");
  api.signal.throwIfAborted();
  const tables = overview.tables.map(({ description, ...table }) => ({ ...description, ...table, own: Boolean(description) }));
  const named = new Map([...tables.map((table) => [table.alias, table]), ...tables.map((table) => [table.table, table])]);
  last = { lake: { ...overview, tables, find: (name) => named.get(name) }, at: Date.now() };
  return last.lake;
}

/** Of a run, a build, a source or a table's health. */
export const isStopped = (state) => state === "blocked" || state === "failed";

export const blocks = (check) => check.status === "failed" && check.severity === "error";

export const sizeOf = (table) => (table.view ? "view" : count(table.rows, "row"));

/** Those that are reached from the start by going on, the start included. */
export function reach(start, onward) {
  const reached = new Set(start);
  // A Set's iterator also visits what is added meanwhile.
  reached.forEach((item) => onward(item).forEach((next) => reached.add(next)));
  return reached;
}

export const upstreamOf = (lake, names) => reach(names, (name) => lake.find(name).inputs);

export function downstreamOf(lake, names) {
  const readers = Map.groupBy(
    lake.tables.flatMap(({ table, inputs }) => inputs.map((input) => ({ table, input }))),
    ({ input }) => input,
  );
  return reach(names, (name) => readers.get(name)?.map(({ table }) => table) ?? []);
}

/** The tables with all that they are built from, and all that is built from them. */
export function relativesOf(lake, names) {
  const related = new Set([...upstreamOf(lake, names), ...downstreamOf(lake, names)]);
  return lake.tables.filter(({ table }) => related.has(table));
}
