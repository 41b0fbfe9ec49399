import { action } from "../actions.js";
import { path } from "../api.js";
import { strip } from "../charts.js";
import { h } from "../dom.js";
import { count, duration, number, utc, words } from "../format.js";
import { blocks } from "../lake.js";
import { href, quarantineOf, silverOf } from "../names.js";
import { amends, checkList, lengthOf, rejectionList, rowCounts, runList, statusOf, titleOf } from "../outcomes.js";
import { isEngineer, mayControl, mayFeed } from "../role.js";
import { badge, card, facts, failure, heading, later, list, looksOf, muted, notice } from "../widgets.js";
import { outsideLink, runLink, tableLink, tags } from "../widgets.js";
import { batchList, standingOf, verdictsOn } from "./batches.js";
import { deliveryList } from "./notifications.js";
import { profile } from "./run-profile.js";
import { trouble, troubleOfPull } from "./run-trouble.js";

/** The newest of a source's batches; a backfill may have thousands. */
const CHILDREN = 50;

export async function run({ api, segments: [runId], renewIn }) {
  const found = await api.get(path`runs/${runId}`);
  // One that is on the list may not have started yet, or have been deleted since.
  const children = await api.existing((found.pulled?.runs ?? []).slice(-CHILDREN).map((id) => path`runs/${id}`));
  const stopped = await (found.pulled ? troubleOfPull(api, found, children) : trouble(api, found)).catch((error) => [
    found.error && failure({ message: found.error.detail }, words(found.error.code.toLowerCase())),
    failure(error, "What has become of it since is not known"),
  ]);
  const running = found.status === "running";
  if (running) {
    renewIn(1);
  }
  const mayCancel = running && mayControl(found);
  const cancel = async (own) => (await own.post(path`runs/${runId}/cancel`)) && { message: "The run has been asked to stop." };
  return [
    heading(titleOf(found), {
      beside: badge(statusOf(found)),
      below: ["Run ", h("code", runId), ` · started ${utc(found.started_at)} · ${duration(lengthOf(found.started_at, found.ended_at))}`],
      actions: isEngineer() && [
        mayCancel && action("Cancel the run", cancel),
        outsideLink(found.trace_url, "Trace in Jaeger"),
        outsideLink(found.workflow_url, "Workflow in Temporal"),
      ],
    }),
    stopped,
    !running && found.bronze?.substitution?.kind === "dismissals" && later(stillBlocked(api, found.bronze)),
    found.pulled ? pulled(found, children) : h("div.beside", steps(found), found.bronze && files(found.bronze)),
    !running && found.delivery?.datasets.every(mayFeed) && later(delivery(api, found.delivery)),
    found.verdicts.map((each) => verdict(api, each, found)),
    found.rebuilt.map(rebuilt),
    models(found.models),
    !running && (found.notified.length > 0 || found.error) && later(notified(api, found)),
  ];
}

async function stillBlocked(api, { dataset, substitution }) {
  const blocked = (await verdictsOn(api, [{ dataset, batch_id: substitution.of }])).find(({ status }) => status === "blocked");
  const advice = ["Dismissing rows does not judge it again. When its other rows are settled, ", runLink(blocked?.run_id, "retry its run"), "."];
  return blocked && notice("warn", `Batch ${substitution.of} is still blocked`, h("p", advice));
}

async function delivery(api, { id, source }) {
  const about = muted("Its batches are published together or not at all", source && `. From the source ${source}`);
  return card([`Delivery ${id}, as it stands now`, about], await batchList(api, await api.first(path`deliveries/${id}`), true));
}

/** A run only queues its notifications. The log knows whether they arrived. */
async function notified(api, { run_id, notified: recipients }) {
  const sent = isEngineer() ? await api.first(path`notifications?run=${run_id}`) : [];
  const others = recipients.filter((name) => !sent.some(({ recipient }) => recipient === name));
  const queued = others.length > 0 && h("p", `A notification was queued for ${others.join(", ")}. `, isEngineer() && h("a", { href: href(["notifications"]) }, "See whether it arrived"));
  return (sent.length > 0 || queued) && card("Notifications", queued, sent.length > 0 && deliveryList(sent));
}

function steps(found) {
  const whole = lengthOf(found.started_at, found.ended_at);
  const stateOf = (step) => {
    const here = { silver: [...found.verdicts, ...found.rebuilt], gold: found.models }[step.step] ?? [];
    if (step === found.steps.at(-1) && ["running", "failed"].includes(found.status)) {
      return found.status;
    }
    if (here.some(({ status, checks }) => (status ? status === "blocked" : checks.some(blocks)))) {
      return "blocked";
    }
    return step.step === "gold" && here.length === 0 ? "nothing_to_build" : "done";
  };
  const bar = (step) => {
    const before = lengthOf(found.started_at, step.began_at);
    const length = Math.max(1, lengthOf(step.began_at, step.ended_at));
    const gap = (value) => ({ value, tone: "gap" });
    return strip([gap(before), { value: length, tone: looksOf(stateOf(step)).tone }, gap(whole - before - length)]);
  };
  return card(
    "Steps",
    list("Steps", found.steps, {
      Step: ({ step }) => h("span.layer", { class: step }, words(step)),
      Status: (step) => badge(stateOf(step)),
      When: bar,
      "#Took": ({ began_at, ended_at }) => duration(lengthOf(began_at, ended_at)),
    }),
  );
}

function files({ dataset, files: read, feed, rows, substitution }) {
  if (amends(substitution)) {
    return card(`${words(substitution.kind)} of batch ${substitution.of}`, facts({ Rows: number(rows), By: substitution.by, Reason: substitution.reason }));
  }
  return card(
    ["What arrived", [muted(feed.source ? `from ${feed.source} into` : `by ${feed.kind} into`), tableLink(`bronze.${dataset}`)]],
    list("Files", read, {
      File: ({ name, notes }) => [h("bdi", name), notes.length > 0 && h("div.muted", notes.join("; "))],
      "#Rows": ({ rows }) => number(rows),
    }),
  );
}

function pulled({ status, pulled: { source, runs, notes } }, children) {
  return card(
    [`Batches from ${source}`, runs.length > CHILDREN && muted(`The last ${CHILDREN} of ${number(runs.length)}`)],
    notes.map((note) => h("p", note)),
    children.length > 0 && runList(children),
    status === "already_loaded" && runs.length === 0 && muted("Nothing was new."),
  );
}

function rejects(silver, batch, { rejections }, rejected) {
  const rows = (reason) => href(["quarantine", quarantineOf(silver)], { batch, reason });
  return [
    rejectionList(rejections, ({ column, reason }) => rows(column && `${column}: ${reason}`)),
    rejected > 0 && h("div", h("a.button", { href: rows() }, `See the ${count(rejected, "rejected row")}`)),
  ];
}

const WITHOUT_COUNTS = {
  reverted: "was taken out of this table. Bronze keeps it.",
  void: "had been blocked, and was given up. Bronze keeps it.",
  expired: "has outlived the contract's retention.",
  inherited: "came with an earlier major version, and this table was built with it.",
};

function verdict(api, given, { run_id, status }) {
  const silver = silverOf(given);
  const title = [tableLink(silver), [muted(`contract ${given.contract_version}`), badge(standingOf(given))]];
  if (WITHOUT_COUNTS[given.status]) {
    return card(title, h("p", `Batch ${given.batch_id} ${WITHOUT_COUNTS[given.status]}`));
  }
  return card(
    title,
    given.run_id !== run_id && h("p", "This run changed nothing here. The batch was judged in ", runLink(given.run_id, "an earlier run"), "."),
    rowCounts(given.rows),
    rejects(silver, given.batch_id, given, given.rows.rejected),
    facts({
      "Only in bronze": tags(given.new_columns),
      "Not in the batch": tags(given.missing_columns),
      "Keys whose newest version is in quarantine": given.stale_keys > 0 && number(given.stale_keys),
    }),
    checkList(given.checks),
    status !== "running" && later(profile(api, given)),
  );
}

function rebuilt(table) {
  const blocked = table.checks.some(blocks);
  return card(
    [tableLink(table.table), [muted(`contract ${table.contract_version}`), badge(blocked ? "blocked" : "built")]],
    facts({
      Cause: words(table.cause),
      Rows: number(table.rows),
      "Admitted from quarantine": table.admitted > 0 && number(table.admitted),
    }),
    rejects(table.table, null, table, table.rejected),
    checkList(table.checks),
  );
}

function models(built) {
  const checked = built.filter(({ checks }) => checks.length > 0);
  return [
    built.length > 0 &&
      card(
        "Models",
        list("Models", built, {
          Model: ({ table }) => (isEngineer() ? tableLink(table) : table),
          Status: ({ status }) => badge(status),
          "#Rows": isEngineer() && (({ rows }) => rows !== null && number(rows)),
          Detail: isEngineer() && (({ reason, copies }) => muted([reason, ...copies.map(({ problem }) => problem)].filter(Boolean).join(" "))),
        }),
      ),
    checked.map(({ table, checks }) => card(`Checks of ${table}`, checkList(checks))),
  ];
}
