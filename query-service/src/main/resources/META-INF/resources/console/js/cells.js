import { h } from "./dom.js";
import { scroller } from "./widgets.js";

const NUMERIC = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\([\d, ]+\))$/;
const LONGEST_CELL = 2000;

/** Control characters and those that reorder or hide text, which would make a value look like another. */
const UNSEEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u00a0\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g;

/** A value of a row, which tells NULL from the text "NULL" and from the empty text. */
export function value(text) {
  if (text === null || text === "") {
    return h("span.absent", text === null ? "NULL" : "empty");
  }
  const escaped = (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const rest = text.length > LONGEST_CELL && h("span.absent", ` and ${text.length - LONGEST_CELL} more characters`);
  return h("bdi", text.slice(0, LONGEST_CELL).replace(UNSEEN, escaped), rest);
}

/**
 * The result of a query.
 *
 * @param isAtFault whether a row's cell in the column of that name is to be marked
 */
export function cells(label, { columns, rows }, isAtFault = () => false) {
  const aligned = columns.map(({ type }) => ({ class: NUMERIC.test(type) && "number" }));
  const cell = (row, i) => h("td", aligned[i], { class: isAtFault(row, columns[i].name) && "bad" }, value(row[i]));
  return scroller(
    label,
    { class: "cells", tabindex: 0 },
    h(
      "table",
      h("thead", h("tr", columns.map(({ name, type }, i) => h("th", aligned[i], h("bdi", name), h("small", type))))),
      h("tbody", rows.map((row) => h("tr", row.map((_, i) => cell(row, i))))),
    ),
  );
}
