import { h, replace } from "./dom.js";
import { relative, utc, words } from "./format.js";
import { icon } from "./icons.js";
import { href, layerOf } from "./names.js";
import { mayFeedAny, roleInWords } from "./role.js";

/** The tone and the icon of each state that the API or the overview names. Colour is never the only sign. */
const LOOKS = [
  ["good", "check", "healthy fresh published built current passed delivered acknowledged done live scheduled ready"],
  ["bad", "cross", "failed stuck"],
  ["bad", "stop", "blocked"],
  ["warn", "clock", "stale behind overdue deprecated in_review"],
  ["warn", "alert", "warning accepted held skipped reverted retrying unusual no_target paused not_scheduled"],
  ["accent", "clock", "running pending"],
];

export function looksOf(state) {
  const [tone, shape] = LOOKS.find((looks) => looks[2].split(" ").includes(state)) ?? ["quiet", "ring"];
  return { tone, shape };
}

export function badge(state, text = words(state)) {
  const { tone, shape } = looksOf(state);
  return h("span.badge", { class: tone }, icon(shape), text);
}

export const tags = (texts) => texts.map((text) => h("span.tag", text));

export const muted = (...content) => h("span.muted", content);

export const unbroken = (...content) => h("span.unbroken", content);

export const time = (instant) => h("time", { datetime: instant, title: utc(instant) }, relative(instant));

export const tableLink = (table) => h("a.layer", { class: layerOf(table), href: href(["tables", table]) }, table);

/** Plain text where there is no run that the role may open. */
export const runLink = (runId, text = h("code", runId)) => (runId && mayFeedAny() ? h("a", { href: href(["runs", runId]) }, text) : text);

export function outsideLink(url, text) {
  const attributes = { href: url, target: "_blank", rel: "noreferrer" };
  return /^https?:\/\//.test(url) && h("a.button", attributes, text, icon("outside"));
}

export function heading(title, { beside, below, actions } = {}) {
  return h(
    "header.heading",
    h("div", h("div.row", h("h1", { tabindex: -1 }, title), beside), below && h("p", below)),
    h("div.row", actions),
  );
}

/** @param title text, or text and what stands opposite it */
export function card(title, ...content) {
  const [text, aside] = [title].flat();
  return h("section.card", text && h("header", h("h2", text), aside && h("div.row", aside)), h("div.stack", content));
}

export function notice(tone, title, ...content) {
  const shape = tone === "bad" || tone === "warn" ? "alert" : "info";
  return h("div.notice", { class: tone }, icon(shape), h("div.stack", h("strong", title), content));
}

/** @param what is kept from the role, if not the whole page */
export function notForYou(what = "this") {
  const advice = `You are signed in as ${roleInWords()}. An admin can give you another token.`;
  return h("div.notice.quiet", icon("lock"), h("div.stack", h("strong", `Your role cannot see ${what}`), h("p", advice)));
}

export function failure(error, title) {
  if (error.code === "FORBIDDEN" && !title) {
    return notForYou();
  }
  if (error.status === 404 && !title) {
    return notice("quiet", "It is not there", h("p", error.message));
  }
  const shown = notice("bad", title ?? "This could not be shown", h("p", error.message));
  shown.setAttribute("role", "alert");
  return shown;
}

/** Fills in when its content has loaded, so that a slow or broken part does not hold up its page. */
export function later(content) {
  const place = h("div.stack.wide", { "aria-busy": true }, muted("Loading…"));
  content
    .catch((error) => failure(error))
    .then((loaded) => replace(place, loaded).removeAttribute("aria-busy"));
  return place;
}

export function command(text) {
  const code = h("code", text);
  // A page that is served over plain HTTP by another host has no clipboard.
  async function copy({ currentTarget: button }) {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(text).then(() => replace(button, icon("check")));
  }
  return h("span.command", code, h("button.plain", { "aria-label": "Copy the command", onclick: copy }, icon("copy")));
}

/** What stands where there is nothing yet, with the way to get something. */
export function nothing(title, advice, ...commands) {
  return h("div.stack.nothing", h("strong", title), advice && h("p", advice), commands.map(command));
}

/** Pairs without a value are left out. */
export function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value && value.length !== 0);
  return h("dl.facts", known.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

export function figure(label, value, { tone, link } = {}) {
  return h(link ? "a.card.figure" : "div.card.figure", { class: tone, href: link }, label, h("strong", value));
}

/** Keeps what is too wide for the page within reach of the keyboard. */
export const scroller = (label, ...content) => h("div.scroller", { role: "group", "aria-label": label }, content);

/** @param {Object<string, Function>} columns each heading with what it shows of an item; `#` before it aligns numbers */
export function list(label, items, columns) {
  const shown = Object.entries(columns).filter(([, cell]) => cell);
  const aligned = (title) => ({ class: title.startsWith("#") && "number" });
  return scroller(
    label,
    h(
      "table.list",
      h("thead", h("tr", shown.map(([title]) => h("th", aligned(title), title.replace("#", ""))))),
      h("tbody", items.map((item) => h("tr", shown.map(([title, cell]) => h("td", aligned(title), { "data-title": title.replace("#", "") }, cell(item)))))),
    ),
  );
}

/** @param {{title: string, link: string, current: boolean}[]} choices */
export const tabs = (label, choices) =>
  h("nav.tabs", { "aria-label": label }, choices.map(({ title, link, current }) => h("a", { href: link, "aria-current": current && "page" }, title)));

/** The links below one page of a list. */
export function pager(segments, parameters, next) {
  const link = (text, after) => h("a.button", { href: href(segments, { ...parameters, after }) }, text);
  return (parameters.after || next) && h("div.row", parameters.after && link("Newest"), next && link("Older", next));
}
