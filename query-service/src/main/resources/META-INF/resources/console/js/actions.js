// Buttons that change something. They have an Api of their own, since a page's stops whenever the page is renewed.

import { Api } from "./api.js";
import { h, replace } from "./dom.js";
import { forgetLake } from "./lake.js";
import { href } from "./names.js";
import { failure, notice } from "./widgets.js";

const CHANGED = "assay:changed";
const TOAST_MILLISECONDS = 10_000;

export const onChanged = (listener) => addEventListener(CHANGED, listener);

export const closeDialogs = () => document.querySelectorAll("dialog, .toast").forEach((element) => element.remove());

function toast(content) {
  document.querySelector(".toast")?.remove();
  const shown = h("div.toast", { role: "status", onclick: () => shown.remove() }, content);
  document.body.append(shown);
  setTimeout(() => shown.remove(), TOAST_MILLISECONDS);
}

/** Goes to the run that a reply is, or else says its message. A download has no reply. */
function follow(reply) {
  if (!reply) {
    return;
  }
  forgetLake();
  if (reply.message) {
    toast(notice("good", reply.message));
    dispatchEvent(new Event(CHANGED));
  } else {
    location.hash = href(["runs", reply.run_id]);
  }
}

const newApi = () => new Api(new AbortController().signal);

/** @param {(api: Api) => Promise<?Object>} act */
export function action(label, act) {
  async function onclick({ currentTarget: button }) {
    button.disabled = true;
    await act(newApi()).then(follow, (error) => toast(failure(error, `${label}: this did not work`)));
    button.disabled = false;
  }
  return h("button", { onclick }, label);
}

/**
 * A button that opens a form. What was typed stays if the server says no.
 *
 * @param {{title: string, confirm: string, content: () => *, act: (api: Api, fields: Object) => Promise<?Object>}} form
 */
export function dialogButton(label, { title, confirm, content, act }) {
  function open() {
    const complaint = h("div");
    const submit = h("button.primary", confirm);
    const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
    async function onsubmit(event) {
      event.preventDefault();
      submit.disabled = cancel.disabled = true;
      replace(complaint, h("p.muted", { role: "status" }, "Working…"));
      try {
        const reply = await act(newApi(), event.target.elements);
        dialog.remove();
        follow(reply);
      } catch (error) {
        replace(complaint, failure(error, "This did not work"));
        submit.disabled = cancel.disabled = false;
      }
    }
    const form = h("form.stack", { onsubmit }, h("h2", title), content(), complaint, h("div.row", submit, cancel));
    const oncancel = (event) => cancel.disabled && event.preventDefault();
    const dialog = h("dialog", { "aria-label": title, oncancel, onclose: () => dialog.remove() }, form);
    document.body.append(dialog);
    dialog.showModal();
  }
  return h("button", { onclick: open, "aria-haspopup": "dialog" }, label);
}

export const field = (label, control) => h("label.field", h("span", label), control);

export const reasonField = (required = true) =>
  field(`Reason, for the record${required ? "" : " (optional)"}`, h("input", { name: "reason", required, pattern: ".*\\S.*", maxlength: 255 }));
