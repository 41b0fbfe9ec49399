import { Api } from "../api.js";
import { cells } from "../cells.js";
import { h, replace } from "../dom.js";
import { count, duration } from "../format.js";
import { card, failure, heading, muted, nothing } from "../widgets.js";

const ROWS = 1000;
const DRAFT = "assay.sql";

/** A link may bring a query, but only the user runs it. What is typed stays out of the address, and so of history. */
export async function sql({ api, parameters, remember }) {
  const editor = h("textarea", {
    "aria-label": "SQL",
    placeholder: "SELECT * FROM gold.daily_revenue",
    spellcheck: "false",
    "data-focus": true,
    oninput: () => sessionStorage.setItem(DRAFT, editor.value),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && execute(),
  });
  const stop = h("button", { hidden: true, onclick: () => running.abort() }, "Stop");
  const status = h("span.muted.last", { role: "status" });
  const output = h("div", card(null, nothing("No query has been run", "Name tables by layer, as in silver.orders.")));
  let running = new AbortController();
  editor.value = parameters.q ?? sessionStorage.getItem(DRAFT) ?? "";
  sessionStorage.setItem(DRAFT, editor.value);
  remember({});

  async function execute() {
    running.abort();
    const mine = (running = new AbortController());
    const began = performance.now();
    stop.hidden = false;
    status.textContent = "Running…";
    const [summary, shown] = await new Api(AbortSignal.any([api.signal, mine.signal])).query(editor.value, ROWS).then(
      (result) => [`${sizeOf(result)} in ${duration(performance.now() - began)}`, card(null, cells("Result", result))],
      (error) => (mine.signal.aborted ? ["Stopped"] : ["", failure(error, "The query failed")]),
    );
    if (mine === running) {
      stop.hidden = true;
      status.textContent = summary;
      replace(output, shown);
    }
  }
  return [
    heading("SQL", { below: "One SELECT, in DuckDB's dialect, over the published tables." }),
    card(null, editor, h("div.row", h("button.primary", { onclick: execute }, "Run"), stop, muted("Ctrl+Enter"), status)),
    output,
  ];
}

const sizeOf = ({ rows, truncated }) => `${truncated ? "The first " : ""}${count(rows.length, "row")}`;
