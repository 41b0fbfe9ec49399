import { path } from "../api.js";
import { h } from "../dom.js";
import { utc } from "../format.js";
import { badge, card, facts, list, muted, nothing, tags } from "../widgets.js";

const BUMP_TONES = { major: "bad", minor: "warn", patch: "quiet" };

export async function contract({ api, table, outlines, outline, declared }) {
  if (!outline) {
    const advice = table.dataset
      ? "Bronze keeps whatever arrives. The contract is held against it on the way to silver."
      : "A contract in a YAML file beside its SQL would give it an owner, checks and an SLA.";
    return card(null, nothing("This table has no contract", advice));
  }
  const [{ file, source }] = await api.first(path`contracts/versions?id=${outline.id}&version=${outline.version}`);
  return [
    card(
      outline.title ?? outline.id,
      outline.description && h("p", outline.description),
      facts({
        Id: h("code", outline.id),
        Version: outline.version,
        Owner: outline.owner,
        Domain: outline.domain,
        Key: tags(declared?.key ?? []),
        "Service levels": tags(outline.service_levels),
        Settings: tags([...outline.settings, ...(declared?.settings ?? [])]),
        "Rules about the table": tags(declared?.rules ?? []),
      }),
      h("details", h("summary", `The text of ${file}`), h("pre", { tabindex: 0 }, source)),
    ),
    outlines.map((each, i) => version(each, outlines[i - 1], each === outline)).reverse(),
  ];
}

function version({ version: number, state, published_at, changes }, before, inForce) {
  const place = ({ dataset, column }) => [dataset, column].filter(Boolean).join(".") || "contract";
  return card(
    [`Version ${number}`, [inForce && h("span.badge.accent", "This table's"), badge(state), muted(utc(published_at))]],
    changes.length === 0
      ? muted(before ? `Nothing differs from ${before.version}.` : "The first version.")
      : list(`Changes in ${number}`, changes, {
          Needs: ({ bump }) => h("span.badge", { class: BUMP_TONES[bump] }, bump),
          Where: (change) => h("code", place(change)),
          [`Change from ${before.version}`]: ({ description }) => description,
        }),
  );
}
