// Settling rejected rows. Each way makes a batch, whose run shows what came of it.

import { dialogButton, field, reasonField } from "../actions.js";
import { Problem, path } from "../api.js";
import { value } from "../cells.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { send } from "../upload.js";

function outcomeOf({ rows, runs }) {
  if (runs.length === 0) {
    throw new Problem("BAD_REQUEST", "No row was edited, or these were settled in this way before. Nothing was changed.");
  }
  return runs.length === 1 ? runs[0] : { message: `${count(rows, "row")} of ${runs.length} batches are being settled. Runs shows how each fares.` };
}

async function fix(api, dataset, file, reason, exact) {
  const upload = await send(api, dataset, file);
  return outcomeOf(await api.post(path`quarantine/${dataset}/fix`, { upload, exact, reason: reason.value || null }));
}

/** @param row with `_batch_id` and `_row` first */
export function correctButton(dataset, columns, row, isAtFault) {
  const [batch, number] = row;
  const own = columns.map(({ name }, i) => ({ name, id: `cell${i}`, stored: row[i], text: row[i] ?? "" })).filter(({ name }) => !name.startsWith("_"));
  const control = ({ name, id, text }) =>
    h("textarea", { name: id, rows: 1, spellcheck: "false", "aria-invalid": isAtFault(row, name), autofocus: isAtFault(row, name) }, text);
  return dialogButton("Correct", {
    title: `Correct row ${number} of batch ${batch}`,
    confirm: "Send the correction",
    content: () => [
      h("p.reasons", row[columns.findIndex(({ name }) => name === "_reasons")]),
      own.map((column) => field([column.name, isAtFault(row, column.name) && [", rejected as ", h("code", value(column.stored))]], control(column))),
      reasonField(false),
    ],
    act(api, fields) {
      // A text area turns each CR into LF, which is no edit.
      const edited = own.filter(({ id, text }) => fields[id].value !== text.replace(/\r\n?/g, "\n"));
      const cells = Object.fromEntries(edited.map(({ name, id }) => [name, fields[id].value || null]));
      const file = new File([JSON.stringify([{ _batch_id: batch, _row: number, ...cells }])], "correction.json");
      return fix(api, dataset, file, fields.reason, true);
    },
  });
}

export function fixFileButton(dataset) {
  return dialogButton("Upload corrections", {
    title: `Correct rejected rows of ${dataset}`,
    confirm: "Send the corrections",
    content: () => [
      h("p", "Download the rows, edit their cells, and save them as CSV UTF-8 or .xlsx. Keep the columns _batch_id and _row."),
      field("File", h("input", { name: "file", type: "file", required: true })),
      reasonField(false),
    ],
    act: (api, { file, reason }) => fix(api, dataset, file.files[0], reason, false),
  });
}

/** @param number of one row; without it, all that the batch has in quarantine */
export function dismissButton(dataset, batch, number) {
  const what = number ? `row ${number} of batch ${batch}` : `all rejected rows of batch ${batch}`;
  return dialogButton(number ? "Dismiss" : "Dismiss all", {
    title: `Dismiss ${what}`,
    confirm: "Dismiss",
    content: () => [h("p", "What is dismissed leaves the quarantine, and stays out of silver under any later contract."), reasonField()],
    act: async (api, { reason }) =>
      outcomeOf(await api.post(path`quarantine/${dataset}/dismiss`, { batch_id: Number(batch), rows: number && [Number(number)], reason: reason.value })),
  });
}
