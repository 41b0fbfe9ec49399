import { h } from "../dom.js";
import { shellWord } from "../names.js";
import { badge, card, command, heading, list, muted, nothing, runLink, tableLink, time, unbroken } from "../widgets.js";

export async function sources({ api, renewIn }) {
  const all = await api.all("sources");
  renewIn(10);
  const advice = "A drop folder, a PostgreSQL table or a Kafka topic under sources in assay.yaml is read on a schedule.";
  return [
    heading("Sources", { below: "What Assay reads by itself, and when." }),
    card(null, all.length > 0 ? sourceList(all) : nothing("No sources yet", advice, "assay apply DIR")),
  ];
}

function sourceList(all) {
  return list("Sources", all, {
    State: ({ state, problem }) => badge(problem ? "failed" : state),
    Source: ({ name, place, problem, failing_since }) => [
      h("div", name, " ", muted(place.kind, " ", place.path ?? place.table ?? place.topic)),
      problem && h("div.stack", h("p", problem.detail, " ", muted("It began ", time(failing_since), ".")), command(`assay source run ${shellWord(name)}`)),
    ],
    Feeds: ({ dataset }) => (dataset ? tableLink(`bronze.${dataset}`) : muted("what each delivery names")),
    Schedule: ({ schedule }) => unbroken(h("code", schedule)),
    "Last run": ({ last_run_id, last_run_at }) => last_run_id && runLink(last_run_id, last_run_at ? time(last_run_at) : undefined),
    "Next run": ({ state, next_run_at }) => state === "scheduled" && next_run_at && time(next_run_at),
  });
}
