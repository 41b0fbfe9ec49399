import { h } from "../dom.js";
import { card, list, muted, nothing, tags } from "../widgets.js";

export async function columns({ table, declared }) {
  if (table.columns.length === 0) {
    return card(null, nothing("No columns yet", "The table gets them when it is first written."));
  }
  const declaredAs = ({ name }) => declared?.columns.find((column) => column.name === name);
  return card(
    null,
    list("Columns", table.columns, {
      Column: ({ name }) => h("code", name),
      Type: ({ type }) => h("code.muted", type),
      Rules: declared && ((column) => tags(declaredAs(column)?.rules ?? [])),
      Description: declared && ((column) => muted(declaredAs(column)?.description)),
    }),
  );
}
