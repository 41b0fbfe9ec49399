import { action } from "../actions.js";
import { path } from "../api.js";
import { h } from "../dom.js";
import { size } from "../format.js";
import { fedBy, shellWord } from "../names.js";
import { statusOf } from "../outcomes.js";
import { badge, card, command, heading, list, muted, nothing, runLink, tableLink, time, unbroken } from "../widgets.js";

export async function sources({ api, renewIn }) {
  const all = await api.all("sources");
  renewIn(10);
  const advice = "A drop folder, a PostgreSQL table, its log or a Kafka topic under sources in assay.yaml is read on a schedule.";
  return [
    heading("Sources", { below: "What Assay reads by itself, and when." }),
    card(null, all.length > 0 ? sourceList(all) : nothing("No sources yet", advice, "assay apply DIR")),
  ];
}

function sourceList(all) {
  return list("Sources", all, {
    Source: about,
    "Last run": lastRun,
    Feeds: (source) => (fedBy(source).length > 0 ? fedBy(source).map((dataset) => h("div", tableLink(`bronze.${dataset}`))) : muted("what each delivery names")),
    Schedule: ({ state, schedule, next_run_at }) => [
      h("div", badge(state)),
      schedule && h("div", unbroken(h("code", schedule))),
      state === "scheduled" && next_run_at && muted("next ", time(next_run_at)),
    ],
    "": buttons,
  });
}

function about({ name, place, problem, failing_since, slot }) {
  const lag = slot && `Its slot is ${size(slot.lag_bytes)} behind; the database keeps ${size(slot.retained_bytes)} of log for it.`;
  return [
    h("div", name, " ", muted(place.kind, " ", place.path ?? place.table ?? place.topic)),
    slot && h("div", slot.lost ? "Its slot is lost." : lag),
    slot?.waiting > 0 && h("div", `Deliveries that are read and not yet in silver: ${slot.waiting}. If that lasts, one is blocked; the last run names it.`),
    problem && h("p", problem.detail, " ", muted("It began ", time(failing_since), ".")),
    slot?.lost && command(`assay source recopy ${shellWord(name)}`),
  ];
}

/** A run that found nothing is not kept for long. */
function lastRun({ problem, last_run_id, last_run_at, last_run_status }) {
  const status = problem ? "failed" : last_run_status && statusOf({ kind: "pull", status: last_run_status });
  return last_run_at ? [status && h("div", badge(status)), runLink(last_run_status && last_run_id, time(last_run_at))] : muted("Never");
}

function buttons({ name, state }) {
  const post = (label, verb) => action(label, (api) => api.post(path`sources/${name}/${verb}`));
  return h("div.row", post("Run now", "run"), state === "scheduled" && post("Pause", "pause"), state === "paused" && post("Resume", "resume"));
}
