// What stopped a run, what has become of that since, and the ways on.

import { action, dialogButton, reasonField } from "../actions.js";
import { path } from "../api.js";
import { h } from "../dom.js";
import { words } from "../format.js";
import { blocks, isStopped, loadLake } from "../lake.js";
import { shellWord, silverOf } from "../names.js";
import { amends, titleOf } from "../outcomes.js";
import { isEngineer, mayControl } from "../role.js";
import { uploadButton } from "../upload.js";
import { command, muted, notice, runLink } from "../widgets.js";
import { verdictsOn } from "./batches.js";

/**
 * @typedef {Object} Stop one table that a run could not publish
 * @property {string} text
 * @property {"open"|"retried"|"over"|"unknown"} now `retried` if a later run was stopped there too
 * @property {?Object[]} since what has happened to it, in words
 */

export async function trouble(api, run) {
  const outage = run.steps.at(-1)?.waiting_for;
  if (outage) {
    return notice("warn", "Waiting", h("p", outage.detail), h("p", "The run goes on by itself once that is mended."));
  }
  if (!isStopped(run.status)) {
    return null;
  }
  if (run.kind === "erase" && !run.error) {
    return erasure(run);
  }
  const stops = await stopsOf(api, run);
  const lines = [run.error && h("p", run.error.detail), stops.map(({ text, since }) => h("p", text, " ", since && h("strong", since)))];
  const onlyModels = run.verdicts.length > 0 && run.verdicts.every(({ status }) => status === "published");
  const stopped = onlyModels ? "The data is published in silver, but a table that follows it was stopped" : "Stopped before anyone could read it";
  const title = run.error ? words(run.error.code.toLowerCase()) : stopped;
  if (stops.length > 0 && stops.every(({ now }) => now === "over")) {
    return notice("quiet", `It ${run.error ? "failed" : "was blocked"}, and that has been settled since`, lines);
  }
  if (stops.length === 0 && !run.error) {
    const again = "Its batch was taken out or given up before, so it was not published. To load it as a new batch, use `assay load` with --again.";
    return notice("warn", "Not published", h("p", again));
  }
  const movedOn = stops.length > 0 && stops.every(({ now }) => now === "over" || now === "retried");
  return notice(onlyModels && !isEngineer() ? "warn" : "bad", title, lines, !movedOn && waysOn(run, stops));
}

/** A source's run has no verdicts of its own. */
export async function troubleOfPull(api, run, children) {
  const stopped = children.filter(({ status }) => isStopped(status));
  const ofChildren = await Promise.all(
    stopped.map(async (child) => h("div.stack", h("p", runLink(child.run_id, titleOf(child)), ":"), await trouble(api, child))),
  );
  const ownError = run.error && !stopped.some(({ error }) => error?.detail === run.error.detail);
  const waits = run.status === "blocked" && stopped.length === 0;
  return [
    (ownError || run.status === "running") && ((await recovery(api, run)) || (await trouble(api, run))),
    waits && notice("bad", "It waits behind a blocked batch", run.pulled.notes.map((note) => h("p", note))),
    ofChildren,
  ];
}

async function recovery(api, { run_id, error, ended_at, pulled }) {
  // Records that a topic lost stay lost.
  const passes = error?.code.startsWith("SOURCE_") && isEngineer();
  const source = passes && (await api.all("sources")).find(({ name }) => name === pulled.source);
  const recovered = source && !source.problem && source.last_run_id !== run_id && new Date(source.last_run_at) > new Date(ended_at);
  return recovered && notice("quiet", "It failed, and the source has been read since", h("p", error.detail));
}

async function stopsOf(api, run) {
  const tables = [
    ...run.rebuilt.filter(({ checks }) => checks.some(blocks)).map(({ table, cause }) => [table, `a check stopped its ${cause === "contract" ? "rebuild" : cause}.`]),
    ...run.models.filter(({ status }) => isStopped(status)).map(({ table, status, reason }) => [table, isEngineer() ? reason : `${status}, ${reason}.`]),
  ];
  const blocked = run.verdicts.filter(({ status }) => status === "blocked");
  // A load that failed before its verdict has left a batch, which a later run may have judged.
  const unjudged = run.error && run.batch_id && run.kind !== "revert" && run.verdicts.length === 0 ? [run] : [];
  const [verdicts, lake] = await Promise.all([verdictsOn(api, [...blocked, ...unjudged]), tables.length > 0 && loadLake(api)]);
  const current = (given) => verdicts.find((now) => silverOf(now) === silverOf(given) && now.batch_id === given.batch_id);
  return [
    ...blocked.map((given) => ({ text: `${silverOf(given)}: ${given.blocked_because}.`, ...sinceOfBatch(run, current(given)) })),
    ...(unjudged.length > 0 ? verdicts : []).map((now) => ({ text: `${silverOf(now)}:`, ...sinceOfBatch(run, now) })),
    ...tables.map(([table, why]) => ({ text: `${table}: ${why}`, ...sinceOfTable(run, lake, table) })),
  ];
}

function sinceOfBatch(run, verdict) {
  if (!verdict) {
    return { now: "over", since: ["This major version is gone since."] };
  }
  const later = verdict.status !== "expired" && verdict.run_id ? runLink(verdict.run_id, "a later run") : "a later run";
  if (verdict.status === "blocked") {
    const judgedLast = verdict.run_id === run.run_id || run.verdicts.some(({ run_id }) => run_id === verdict.run_id);
    return judgedLast ? { now: "open" } : { now: "retried", since: ["It was blocked again in ", later, "."] };
  }
  const what = { void: "given up or replaced", reverted: "taken out", expired: "expired" }[verdict.status] ?? "published";
  return { now: "over", since: [`The batch was ${what} by `, later, "."] };
}

function sinceOfTable(run, lake, name) {
  const health = lake.find(name)?.health;
  if (lake.gaps.length > 0 || (!health && !isEngineer())) {
    return { now: "unknown" };
  }
  if (!isStopped(health?.state)) {
    return { now: "over", since: [health ? "Nothing stops the table now." : "The table is gone since."] };
  }
  return !health.run_id || health.run_id === run.run_id
    ? { now: "open" }
    : { now: "retried", since: ["It was stopped again in ", runLink(health.run_id, "a later run"), "."] };
}

function waysOn(run, stops) {
  const checks = [...run.verdicts, ...run.rebuilt, ...run.models].flatMap((each) => each.checks);
  // What this run was let through with, the next needs again.
  const toAccept = checks.some(blocks) ? checks.filter((check) => blocks(check) || check.status === "accepted") : [];
  const replaceable = run.verdicts.filter(({ status, checks: own }) => status === "blocked" && own.some(blocks));
  const mayReplace = !amends(run.bronze?.substitution) && !run.delivery?.changes && !["postgres", "kafka", "changes"].includes(run.bronze?.feed.kind);
  const batches = [...new Map(replaceable.map(({ dataset, batch_id }) => [dataset, batch_id]))];
  const mayRetry = mayControl(run);
  if (!mayRetry && stops.length > 0 && stops.every(({ now }) => now === "unknown")) {
    return muted("An engineer can see how that stands now.");
  }
  if (run.error?.code === "FILE_UNREADABLE" && run.dataset) {
    const advice = "The batch is not in any table. Send the file again once it is mended, or change the contract's settings for reading it and retry.";
    return [h("p", advice), h("div.row", uploadButton(run.dataset), mayRetry && retryButton(run))];
  }
  return [
    stops.some(({ now }) => now === "open") && h("p", "Readers see none of what was stopped."),
    h(
      "div.row",
      mayRetry && retryButton(run),
      mayRetry && toAccept.length > 0 && acceptButton(run, toAccept),
      mayReplace && batches.map(([dataset, batch]) => uploadButton(dataset, batch, batches.length > 1)),
    ),
    muted(mayRetry ? ["Retry once the cause is mended. It is the same as ", h("code", `assay retry ${shellWord(run.run_id)}`), "."] : `${run.kind === "erase" ? "An admin" : "An engineer"} can retry it${toAccept.length > 0 ? ", or accept it as it is" : ""}.`),
  ];
}

const retryButton = ({ run_id }) => action("Retry", (api) => api.post(path`runs/${run_id}/retry`));

function acceptButton({ run_id }, failed) {
  const checks = [...new Set(failed.map(({ name }) => name))];
  const summary = ({ name, value, detail, expected }) => h("li", h("code", name), ": ", [value, detail, value !== null && `expected ${expected}`].filter((part) => part || part === 0).join(", "));
  return dialogButton("Accept and publish", {
    title: "Publish although these checks failed",
    confirm: "Accept and publish",
    content: () => [
      h("ul.stack", failed.map(summary)),
      checks.includes("maxRejectedPercent") && h("p", "The rejected rows stay in quarantine, so the table and its totals will lack them."),
      reasonField(),
    ],
    act: (api, { reason }) => api.post(path`runs/${run_id}/retry`, { accept: { checks, reason: reason.value } }),
  });
}

function erasure({ run_id, tidied, models }) {
  const retry = `assay retry ${shellWord(run_id)}`;
  const holding = tidied.filter(({ remains }) => remains && blocks(remains));
  return notice(
    "bad",
    "This run did not complete the erasure",
    holding.map(({ table, remains }) => h("p", `${table} still had this person in ${remains.detail}.`)),
    models.flatMap(({ copies }) => copies).map(({ name, state }) => state !== "current" && h("p", `The copy of ${name} in PostgreSQL was behind.`)),
    h("div.row", "Once that is mended:", command(retry)),
    holding.length > 0 && h("div.row", "To replace mentions in other people's rows:", command(`${retry} --accept replaceMentions --reason TEXT`)),
    holding.length > 0 && h("div.row", "If it may stay:", command(`${retry} --accept personRemains --reason TEXT`)),
  );
}
