import { path } from "../api.js";
import { h } from "../dom.js";
import { badge, card, command, heading, list, nothing, notice, pager, time, unbroken } from "../widgets.js";

export async function notifications({ api, parameters: { after } }) {
  const page = await api.get("notifications?limit=50" + (after ? path`&after=${after}` : ""));
  const advice = "Owners and consumers are told of blocked batches, rejected rows, late data and changes to contracts.";
  const untold = page.items.find(({ status }) => status === "no_target");
  return [
    heading("Notifications", { below: "Who was told what, and whether it reached them." }),
    untold && notice("warn", "Some recipients have no target", h("p", untold.last_error)),
    card(
      null,
      page.items.length === 0
        ? nothing("Nothing has been sent yet", advice)
        : list("Notifications", page.items, {
            Status: ({ status }) => badge(status),
            Subject: ({ id, status, subject, last_error }) => [
              subject,
              last_error && status !== "no_target" && h("div.muted", last_error),
              status === "failed" && command(`assay notifications --retry ${id}`),
            ],
            To: ({ recipient, target }) => [unbroken(recipient), target && h("div.muted", target)],
            When: ({ created_at }) => time(created_at),
          }),
    ),
    pager(["notifications"], { after }, page.next),
  ];
}
