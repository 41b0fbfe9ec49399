import { h } from "./dom.js";
import { scroller } from "./widgets.js";

const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/;
const LONGEST_CELL = 2000;

/** Control characters and those that reorder or hide text, which would make a value look like another. */
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u00a0\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g;

const SIGNS = { " ": "␣", "\t": "⇥", "\n": "↵" };

export const isNumeric = ({ type }) => NUMERIC.test(type);

const visible = (space) => space && h("span.space", { title: "White space" }, [...space].map((each) => SIGNS[each] ?? "␣"));

/** A value of a row, which tells NULL from the text "NULL" and from the empty text. */
export function value(text) {
  if (text === null || text === "") {
    return h("span.absent", text === null ? "NULL" : "empty");
  }
  const escaped = (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const rest = text.length > LONGEST_CELL && h("span.absent", ` and ${text.length - LONGEST_CELL} more characters`);
  const shown = text.slice(0, LONGEST_CELL).replace(UNSEEN, escaped);
  const start = shown.length - shown.trimStart().length;
  const end = start + shown.trim().length;
  return h("bdi", visible(shown.slice(0, start)), shown.slice(start, end), visible(shown.slice(end)), rest);
}

/**
 * The result of a query.
 *
 * @param isAtFault whether a row's cell in the column of that name is to be marked
 * @param actionsOf gives the buttons of the row of that number
 */
export function cells(label, { columns, rows }, { isAtFault = () => false, actionsOf } = {}) {
  const aligned = columns.map((column) => ({ class: isNumeric(column) && "number" }));
  const actions = (n) => actionsOf && h("td.actions", h("div", actionsOf(n)));
  const cell = (row, i) => h("td", aligned[i], { class: isAtFault(row, columns[i].name) && "bad" }, value(row[i]));
  return scroller(
    label,
    { class: "cells", tabindex: 0 },
    h(
      "table",
      h("thead", h("tr", actionsOf && h("th", h("span.for-readers", "Actions")), columns.map(({ name, type }, i) => h("th", aligned[i], h("bdi", name), h("small", type))))),
      h("tbody", rows.map((row, n) => h("tr", actions(n), row.map((_, i) => cell(row, i))))),
    ),
  );
}
