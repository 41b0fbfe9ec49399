import { action } from "../actions.js";
import { path } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { badge, card, heading, list, nothing, notice, pager, time } from "../widgets.js";

export async function notifications({ api, parameters: { after }, renewIn }) {
  const page = await api.get("notifications?limit=50" + (after ? path`&after=${after}` : ""));
  renewIn(10);
  const advice = "Owners and consumers are told of blocked batches, rejected rows, late data and changes to contracts.";
  const untold = page.items.find(({ status }) => status === "no_target");
  return [
    heading("Notifications", { below: "Who was told what, and whether it reached them." }),
    untold && notice("warn", "Some recipients have no target", h("p", untold.last_error)),
    card(null, page.items.length === 0 ? nothing("Nothing has been sent yet", advice) : deliveryList(page.items)),
    pager(["notifications"], { after }, page.next),
  ];
}

export function deliveryList(deliveries) {
  return list("Notifications", deliveries, {
    Status: ({ status, last_error }) => badge(status === "pending" && last_error ? "retrying" : status),
    Subject: ({ status, subject, attempts, last_error }) => [
      subject,
      last_error && status !== "no_target" && h("div.muted", `Not delivered in ${count(attempts, "attempt")}: ${last_error}`),
    ],
    To: ({ recipient, target }) => [recipient, target && h("div.muted", target)],
    Queued: ({ created_at }) => time(created_at),
    Delivered: ({ id, status, delivered_at }) =>
      status === "failed" ? action("Send again", (api) => api.post(path`notifications/${id}/retry`)) : delivered_at && time(delivered_at),
  });
}
