// How runs, row counts, checks and rejections are shown, on whichever page.

import { value } from "./cells.js";
import { legend, strip } from "./charts.js";
import { h } from "./dom.js";
import { count, duration, number, words } from "./format.js";
import { badge, list, muted, runLink, time } from "./widgets.js";

const OUTCOMES = {
  inserted: "good",
  updated: "accent",
  deleted: "accent",
  unchanged: "quiet",
  superseded: "quiet",
  held: "warn",
  rejected: "bad",
};

const PUBLISHES_NOTHING_NEW = ["revert", "rollback", "purge", "erase", "maintain"];

/** The API calls every run that ended well published, even one that took a batch out. */
export function statusOf({ kind, status }) {
  if (status === "published" && PUBLISHES_NOTHING_NEW.includes(kind)) {
    return "done";
  }
  return kind === "pull" && status === "already_loaded" ? "nothing_new" : status;
}

export function titleOf({ kind, dataset, batch_id, delivery, pulled }) {
  if (pulled) {
    return `Pull from ${pulled.source}`;
  }
  if (delivery) {
    return `Delivery of ${delivery.datasets.join(", ") || delivery.id}`;
  }
  const subject = [dataset, batch_id && `batch ${batch_id}`].filter(Boolean).join(", ");
  return kind === "promote" ? subject : [words(kind), subject].filter(Boolean).join(" of ");
}

/** Whether a batch only settles the rejects of another. */
export const amends = (substitution) => ["corrections", "dismissals"].includes(substitution?.kind);

export const lengthOf = (began, ended) => (ended ? new Date(ended) : Date.now()) - new Date(began);

export function runList(runs) {
  return list("Runs", runs, {
    Status: (run) => badge(statusOf(run)),
    Run: (run) => runLink(run.run_id, titleOf(run)),
    Result: (run) => muted(resultOf(run)),
    Started: (run) => time(run.started_at),
    "#Took": (run) => duration(lengthOf(run.started_at, run.ended_at)),
  });
}

function resultOf(run) {
  if (run.error) {
    return words(run.error.code.toLowerCase());
  }
  if (run.pulled) {
    return run.pulled.runs.length > 0 && count(run.pulled.runs.length, "batch", "batches");
  }
  const given = run.verdicts.filter((verdict) => verdict.run_id === run.run_id && ["published", "blocked"].includes(verdict.status));
  // A batch's verdicts by several majors are about the same rows.
  const batches = [...new Map(given.map(({ dataset, rows }) => [dataset, rows])).values()];
  const sum = (outcome) => batches.reduce((total, counts) => total + counts[outcome], 0);
  const rows = batches.length > 0 && { read: sum("read"), rejected: sum("rejected") };
  const built = run.rebuilt.length + run.models.filter((model) => model.status === "built").length;
  return [rows && count(rows.read, "row"), rows?.rejected && `${number(rows.rejected)} rejected`, built && `${count(built, "table")} built`]
    .filter(Boolean)
    .join(", ");
}

/** Where each row of a batch went. An outcome that this page does not know is shown too. */
export function rowCounts({ read, removed, ...outcomes }) {
  const parts = Object.entries(outcomes)
    .filter(([, rows]) => rows > 0)
    .map(([name, rows]) => ({ name, value: rows, tone: OUTCOMES[name] ?? "quiet" }));
  return [
    h("p", `${count(read, "row")} read`, removed > 0 && `; ${count(removed, "key")} removed`),
    strip(parts),
    legend(parts.map((part) => [part.tone, h("strong", number(part.value)), ` ${part.name}`])),
  ];
}

/** @param linkTo gives the address of a rejection's rows */
export function rejectionList(rejections, linkTo) {
  return (
    rejections.length > 0 &&
    list("Reasons for rejection", rejections, {
      "#Rows": ({ rows }) => number(rows),
      Column: ({ column }) => h("code", column),
      Reason: (rejection) => h("a", { href: linkTo(rejection) }, rejection.reason),
      "For example": ({ example, first_row }) => [
        example !== null && h("code", value(example), " "),
        muted(`row ${number(first_row)}`),
      ],
    })
  );
}

export function checkList(checks = []) {
  const detailOf = ({ detail, accepted_because }) => [detail, accepted_because].filter(Boolean).join("; ");
  const measured = checks.some(({ expected }) => expected);
  const stateOf = ({ status, severity }) => (status === "failed" && severity !== "error" ? severity : status);
  return (
    checks.length > 0 &&
    list("Checks", checks, {
      Check: ({ name }) => h("code", name),
      Result: (check) => badge(stateOf(check)),
      "#Found": measured && ((check) => check.value),
      Expected: measured && (({ expected }) => expected),
      Detail: checks.some(detailOf) && ((check) => muted(detailOf(check))),
    })
  );
}
