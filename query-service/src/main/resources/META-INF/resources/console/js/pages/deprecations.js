import { dialogButton } from "../actions.js";
import { path } from "../api.js";
import { h } from "../dom.js";
import { utc } from "../format.js";
import { href, silverOf } from "../names.js";
import { isEngineer, me } from "../role.js";
import { badge, card, facts, heading, list, muted, nothing, tableLink, time } from "../widgets.js";

export async function deprecations({ api, renewIn }) {
  const datasets = await (isEngineer() ? api.all("datasets") : api.existing(me().datasets.map((name) => path`datasets/${name}`)));
  renewIn(10);
  const ending = ({ major }) => (major.retires_at ? Number(new Date(major.retires_at)) : Number.MAX_SAFE_INTEGER);
  const changing = datasets
    .flatMap((dataset) => dataset.majors.map((major) => ({ dataset, major })))
    .filter(({ major }) => major.state === "deprecated" || (major.state === "live" && major.in_review))
    .sort((a, b) => ending(a) - ending(b));
  const none = isEngineer() ? "Nothing is deprecated or in review" : "None of your datasets is deprecated or in review";
  const advice = "Publishing a contract's next major version deprecates the one before. Both are fed until the notice ends.";
  return [
    heading("Deprecations", { below: "Major versions that are going away or changing, and who has not answered." }),
    changing.length === 0 ? card(null, nothing(none, advice)) : changing.map(change),
  ];
}

const silver = (dataset, { major }) => silverOf({ dataset: dataset.name, major });

function change({ dataset, major }) {
  const deprecated = major.state === "deprecated";
  const state = new Date(major.retires_at) < Date.now() ? "overdue" : "deprecated";
  return card(
    [tableLink(silver(dataset, major)), [deprecated && badge(state), major.in_review && badge("in_review")]],
    major.in_review && h("p", `Version ${major.in_review} waits until the consumers acknowledge it.`),
    deprecated &&
      facts({
        [state === "overdue" ? "Notice ended" : "Notice ends"]: [time(major.retires_at), muted(` · ${utc(major.retires_at)}`)],
        "Move to": successor(dataset, major),
        Owner: dataset.owner,
        "Models still on it": major.models.map((model) => h("div", isEngineer() ? tableLink(model) : model)),
      }),
    consumers(dataset, major),
  );
}

/** A draft may still change in any way, so nobody is sent to one. */
function successor(dataset, from) {
  const next = dataset.majors.findLast(({ major, state, draft }) => major > from.major && state === "live" && !draft);
  const changes = next && isEngineer() && [" · ", h("a", { href: href(["tables", silver(dataset, next), "contract"]) }, "what changed")];
  return next ? [tableLink(silver(dataset, next)), changes] : muted("No later version is active");
}

function consumers(dataset, major) {
  const isSilent = (name) => major.unacknowledged.includes(name);
  return major.consumers.length === 0
    ? muted("No registered consumer reads it.")
    : list(`Consumers of ${silver(dataset, major)}`, major.consumers, {
        "Consumer that reads it": (name) => name,
        Answer: (name) => (isSilent(name) ? badge("warning", "Not acknowledged") : badge("acknowledged")),
        "": isEngineer() && ((name) => isSilent(name) && acknowledgeButton(dataset, major, name)),
      });
}

function acknowledgeButton(dataset, major, consumer) {
  const effects = [
    major.state === "deprecated" && `${silver(dataset, major)} may be retired when its notice ends, although ${consumer} still reads it.`,
    major.in_review && `Version ${major.in_review} takes effect once every consumer has acknowledged it.`,
  ];
  return dialogButton("Acknowledge", {
    title: `Acknowledge for ${consumer}`,
    confirm: "Acknowledge",
    content: () => effects.map((effect) => effect && h("p", effect)),
    act: (api) => api.post(path`datasets/${dataset.name}/majors/${major.major}/acknowledge`, { consumer }),
  });
}
