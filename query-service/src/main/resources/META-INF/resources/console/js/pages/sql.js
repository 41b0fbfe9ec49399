import { Api } from "../api.js";
import { cells } from "../cells.js";
import { h, replace } from "../dom.js";
import { csvButton, parquetButton } from "../download.js";
import { count, duration } from "../format.js";
import { mayReadIn } from "../role.js";
import { draft, keepDraft } from "../session.js";
import { card, failure, heading, muted, nothing } from "../widgets.js";

const ROWS = 1000;

/** A link may bring a query, but only the user runs it. What is typed stays out of the address, and so of history. */
export async function sql({ api, parameters, remember }) {
  const layers = ["quarantine", "bronze", "silver", "platinum", "gold"].filter(mayReadIn);
  const editor = h("textarea", {
    "aria-label": "SQL",
    placeholder: `SELECT * FROM ${layers.at(-1)}.TABLE`,
    spellcheck: "false",
    "data-focus": true,
    oninput: () => keepDraft(editor.value),
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && execute(),
  });
  const stop = h("button", { hidden: true, onclick: () => running.abort() }, "Stop");
  const status = h("span.muted.last", { role: "status" });
  const output = h("div.stack", card(null, nothing("No query has been run", `Name a table with its layer, as in ${layers.at(-1)}.orders.`)));
  let running = new AbortController();
  editor.value = parameters.q ?? draft();
  keepDraft(editor.value);
  remember({});

  async function execute() {
    running.abort();
    const mine = (running = new AbortController());
    const asked = editor.value;
    const began = performance.now();
    stop.hidden = false;
    status.textContent = "Running…";
    const [summary, shown] = await new Api(AbortSignal.any([api.signal, mine.signal])).query(asked, ROWS).then(
      (result) => [`${sizeOf(result)} in ${duration(performance.now() - began)}`, card(["Result", downloads(asked)], cells("Result", result))],
      (error) => (mine.signal.aborted ? ["Stopped"] : ["", [failure(error, "The query failed"), pointAt(editor, asked, error)]]),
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

const downloads = (asked) => [csvButton("result", asked), parquetButton("result", asked)];

/** Puts the cursor at the place that the error names, and gives that line with a mark in it. */
function pointAt(editor, asked, { message }) {
  const [, line, column] = /^Line (\d+), column (\d+):/.exec(message) ?? [];
  if (!line) {
    return null;
  }
  const lines = asked.split("\n");
  const characters = [...lines[line - 1]];
  const before = characters.slice(0, column - 1).join("");
  const [, word, rest] = /^(\w+|.?)(.*)$/su.exec(characters.slice(column - 1).join(""));
  const offset = [...lines.slice(0, line - 1), before].join("\n").length;
  if (editor.value === asked) {
    editor.setSelectionRange(offset, offset);
  }
  return h("pre", { tabindex: 0 }, before, h("mark", word || " "), rest);
}

const sizeOf = ({ rows, truncated }) => `${truncated ? "The first " : ""}${count(rows.length, "row")}`;
