import { h } from "../dom.js";
import { utc } from "../format.js";
import { href, shellWord, silverOf } from "../names.js";
import { badge, card, command, facts, heading, list, muted, nothing, tableLink, time } from "../widgets.js";

export async function deprecations({ api }) {
  const majors = (await api.all("datasets")).flatMap((dataset) => dataset.majors.map((major) => ({ dataset, major })));
  const deprecated = majors
    .filter(({ major }) => major.state === "deprecated")
    .sort((a, b) => new Date(a.major.retires_at) - new Date(b.major.retires_at));
  const inReview = majors.filter(({ major }) => major.in_review && major.state === "live");
  const advice = "Publishing a contract's next major deprecates the one before. Both are fed until the notice ends.";
  return [
    heading("Deprecations", { below: "Majors that are going away, and who has not moved." }),
    deprecated.length + inReview.length === 0 && card(null, nothing("Nothing is deprecated", advice, "assay plan DIR")),
    deprecated.map(deprecation),
    inReview.map(review),
  ];
}

const silver = (dataset, { major }) => silverOf({ dataset: dataset.name, major });

function deprecation({ dataset, major }) {
  const successor = silver(dataset, dataset.majors.findLast(({ state }) => state !== "retired"));
  const overdue = new Date(major.retires_at) < Date.now();
  const changes = h("a", { href: href(["tables", successor, "contract"]) }, "what changed");
  return card(
    [tableLink(silver(dataset, major)), badge(overdue ? "overdue" : "deprecated")],
    facts({
      "Notice ends": [time(major.retires_at), muted(` · ${utc(major.retires_at)}`)],
      "Move to": successor !== silver(dataset, major) && [tableLink(successor), " · ", changes],
      Owner: dataset.owner,
      "Models still on it": major.models.map((model) => h("div", tableLink(model))),
    }),
    consumers(dataset, major, "Consumer that has not moved"),
  );
}

function review({ dataset, major }) {
  return card(
    [tableLink(silver(dataset, major)), badge("in_review")],
    h("p", `Version ${major.in_review} waits until the consumers acknowledge it.`),
    consumers(dataset, major, "Consumer"),
  );
}

function consumers(dataset, major, title) {
  const isSilent = (name) => major.unacknowledged.includes(name);
  const acknowledge = (name) => `assay contract ack ${dataset.name}@${major.major} --consumer ${shellWord(name)}`;
  return major.consumers.length === 0
    ? muted("No registered consumer reads it.")
    : list("Consumers", major.consumers, {
        [title]: (name) => name,
        Answer: (name) => (isSilent(name) ? badge("warning", "Not acknowledged") : badge("acknowledged")),
        "To acknowledge": (name) => isSilent(name) && command(acknowledge(name)),
      });
}
