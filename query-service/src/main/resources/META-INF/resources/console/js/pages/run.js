import { path } from "../api.js";
import { strip } from "../charts.js";
import { h } from "../dom.js";
import { count, duration, number, utc, words } from "../format.js";
import { blocks } from "../lake.js";
import { href, quarantineOf, shellWord, silverOf } from "../names.js";
import { checkList, lengthOf, rejectionList, rowCounts, titleOf } from "../outcomes.js";
import { badge, card, command, facts, heading, list, looksOf, muted, notice } from "../widgets.js";
import { outsideLink, runLink, tableLink, tags } from "../widgets.js";

export async function run({ api, segments: [runId], renewIn }) {
  const found = await api.get(path`runs/${runId}`);
  if (found.status === "running") {
    renewIn(1);
  }
  return [
    heading(titleOf(found), {
      beside: badge(found.status),
      below: ["Run ", h("code", runId), ` · started ${utc(found.started_at)} · ${duration(lengthOf(found.started_at, found.ended_at))}`],
      actions: [outsideLink(found.trace_url, "Trace in Jaeger"), outsideLink(found.workflow_url, "Workflow in Temporal")],
    }),
    trouble(found),
    h("div.beside", steps(found), found.bronze && files(found.bronze), found.pulled && pulled(found.pulled)),
    found.verdicts.map((each) => verdict(each, runId)),
    found.rebuilt.map(rebuilt),
    models(found.models),
  ];
}

function trouble({ run_id, kind, status, error, steps: begun, verdicts, rebuilt: tables, models: built, tidied, notified }) {
  const outage = begun.at(-1).waiting_for;
  if (outage) {
    return notice("warn", "Waiting", h("p", outage.detail), h("p", "The run goes on by itself once that is mended."));
  }
  const told = notified.length > 0 && muted(`Notified: ${notified.join(", ")}.`);
  if (error) {
    return notice("bad", words(error.code.toLowerCase()), h("p", error.detail), told);
  }
  if (status !== "blocked") {
    return told;
  }
  const retry = `assay retry ${shellWord(run_id)}`;
  if (kind === "erase") {
    const holding = tidied.filter(({ remains }) => remains && blocks(remains));
    return notice(
      "bad",
      "The erasure is not complete",
      holding.map(({ table, remains }) => h("p", `${table} still has this person in ${remains.detail}.`)),
      built.flatMap(({ copies }) => copies).map(({ name, state }) => state !== "current" && h("p", `The copy of ${name} in PostgreSQL is behind.`)),
      h("div.row", "Once that is mended:", command(retry)),
      holding.length > 0 && h("div.row", "To replace mentions in other people's rows:", command(`${retry} --accept replaceMentions --reason TEXT`)),
      holding.length > 0 && h("div.row", "If it may stay:", command(`${retry} --accept personRemains --reason TEXT`)),
    );
  }
  const failed = [...verdicts, ...tables, ...built]
    .flatMap(({ checks }) => checks)
    .filter(blocks);
  const accept = [...new Set(failed.map(({ name }) => `--accept ${shellWord(name)}`))].join(" ");
  return notice(
    "bad",
    "Stopped before anyone could read it",
    verdicts.filter((each) => each.status === "blocked").map((each) => h("p", `${silverOf(each)}: ${each.blocked_because}.`)),
    built.filter((model) => model.status === "blocked").map((model) => h("p", `${model.table}: ${model.reason}`)),
    h("p", "Readers see the last good version. ", told),
    h("div.row", "After a fix to the project:", command(retry)),
    accept && h("div.row", accept.includes("maxRejectedPercent") ? "To publish without the rejected rows:" : "If the data is right as it is:", command(`${retry} ${accept} --reason TEXT`)),
  );
}

function steps(found) {
  const whole = lengthOf(found.started_at, found.ended_at);
  const stateOf = (step) => {
    const here = { silver: [...found.verdicts, ...found.rebuilt], gold: found.models }[step.step] ?? [];
    if (step === found.steps.at(-1) && ["running", "failed"].includes(found.status)) {
      return found.status;
    }
    if (here.some(({ status, checks }) => status === "blocked" || checks.some(blocks))) {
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

function files({ dataset, files: read, feed }) {
  return card(
    ["What arrived", [muted(feed.source ? `from ${feed.source} into` : `by ${feed.kind} into`), tableLink(`bronze.${dataset}`)]],
    list("Files", read, {
      File: ({ name, notes }) => [h("bdi", name), notes.length > 0 && h("div.muted", notes.join("; "))],
      "#Rows": ({ rows }) => number(rows),
    }),
  );
}

function pulled({ source, runs, notes }) {
  return card(
    `Source ${source}`,
    runs.length > 0 ? facts({ "Its batches' runs": runs.map((id) => h("div", runLink(id))) }) : muted("Nothing was new."),
    notes.map((note) => h("p", note)),
  );
}

function rejects(silver, batch, { rejections }, rejected) {
  const rows = (reason) => href(["quarantine", quarantineOf(silver)], { batch, reason });
  return [
    rejectionList(rejections, ({ column, reason }) => rows(column && `${column}: ${reason}`)),
    rejected > 0 && h("div", h("a.button", { href: rows() }, `See the ${count(rejected, "rejected row")}`)),
  ];
}

function verdict(given, runId) {
  const silver = silverOf(given);
  const earlier = given.run_id && given.run_id !== runId;
  return card(
    [tableLink(silver), [muted(`contract ${given.contract_version}`), badge(given.status)]],
    earlier && h("p", "This run changed nothing here. The batch was judged in ", runLink(given.run_id, "an earlier run"), "."),
    given.status !== "inherited" && rowCounts(given.rows),
    rejects(silver, given.batch_id, given, given.rows.rejected),
    facts({
      "Only in bronze": tags(given.new_columns),
      "Not in the batch": tags(given.missing_columns),
      "Keys whose newest version is in quarantine": given.stale_keys > 0 && number(given.stale_keys),
    }),
    checkList(given.checks),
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
          Model: ({ table }) => tableLink(table),
          Status: ({ status }) => badge(status),
          "#Rows": ({ rows }) => rows !== null && number(rows),
          Detail: ({ reason, copies }) => muted([reason, ...copies.map(({ problem }) => problem)].filter(Boolean).join(" ")),
        }),
      ),
    checked.map(({ table, checks }) => card(`Checks of ${table}`, checkList(checks))),
  ];
}
