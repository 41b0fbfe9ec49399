// Turns the address into a page.

import { Api } from "./api.js";
import { h, replace } from "./dom.js";
import { applyTheme, frame } from "./frame.js";
import { href } from "./names.js";
import { deprecations } from "./pages/deprecations.js";
import { notifications } from "./pages/notifications.js";
import { overview } from "./pages/overview.js";
import { quarantine, quarantines } from "./pages/quarantine.js";
import { run } from "./pages/run.js";
import { runs } from "./pages/runs.js";
import { signIn } from "./pages/sign-in.js";
import { sources } from "./pages/sources.js";
import { sql } from "./pages/sql.js";
import { table } from "./pages/table.js";
import { tables } from "./pages/tables.js";
import * as session from "./session.js";
import { failure, heading, nothing } from "./widgets.js";

/**
 * @typedef {Object} Visit what a page is given; it returns its content
 * @property {Api} api
 * @property {string[]} segments those after the section's name
 * @property {Object<string, string>} parameters
 * @property {(parameters: Object) => void} remember puts them in the address, without a new visit
 * @property {(seconds: number) => void} renewIn has the page drawn again, at a time when nobody is working in it
 */

const SECTIONS = [
  { name: "", title: "Overview", shape: "graph", page: overview },
  { name: "tables", title: "Tables", shape: "table", page: tables, item: table },
  { name: "runs", title: "Runs", shape: "run", page: runs, item: run },
  { name: "sources", title: "Sources", shape: "inlet", page: sources },
  { name: "quarantine", title: "Quarantine", shape: "funnel", page: quarantines, item: quarantine },
  { name: "deprecations", title: "Deprecations", shape: "calendar", page: deprecations },
  { name: "notifications", title: "Notifications", shape: "bell", page: notifications },
  { name: "sql", title: "SQL", shape: "prompt", page: sql },
];

const view = frame(SECTIONS, { tableNames, signOut: () => signOut() });
let visit = new AbortController();

function signOut(why) {
  session.signOut();
  show({ why });
}

async function tableNames() {
  const entries = await new Api(new AbortController().signal).all("tables").catch(() => []);
  return entries.map((entry) => entry.table);
}

function address() {
  const [, route, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const parameters = Object.fromEntries(new URLSearchParams(query));
  try {
    return { segments: route.split("/").map(decodeURIComponent), parameters };
  } catch {
    return { segments: [route], parameters };
  }
}

async function show({ renewal = false, why } = {}) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { segments, parameters } = address();
  if (segments[0] === "sign-in") {
    history.replaceState(null, "", "#/");
    const accepted = await session.signInWithTicket(segments[1] ?? "").catch(() => false);
    return show({ why: !accepted && "That link has been used, or is more than an hour old." });
  }
  if (!session.token()) {
    document.title = "Sign in · Assay";
    return replace(document.body, signIn(why, show));
  }
  if (!view.element.isConnected) {
    replace(document.body, view.element);
  }

  const section = SECTIONS.find(({ name }) => name === segments[0]);
  const page = (segments[1] ? section?.item : section?.page) ?? noSuchPage;
  const renewIn = (seconds) => setTimeout(() => renew(signal, renewIn), seconds * 1000);
  const remember = (kept) => history.replaceState(null, "", href(segments, kept));
  view.mark(section);
  view.main.ariaBusy = String(!renewal);
  let content;
  try {
    content = await page({ api: new Api(signal), segments: segments.slice(1), parameters, remember, renewIn });
  } catch (error) {
    if (error.code === "UNAUTHENTICATED") {
      return signOut("The stack no longer accepts this browser's token.");
    }
    content = [heading(segments[1] || section.title), failure(error)];
    if (error.code === "UNREACHABLE") {
      renewIn(5);
    }
  }
  if (!signal.aborted) {
    draw(content, renewal);
  }
}

function draw(content, renewal) {
  replace(view.main, content).ariaBusy = "false";
  const title = view.main.querySelector("h1");
  document.title = `${title.textContent} · Assay`;
  if (!renewal) {
    scrollTo(0, 0);
    (view.main.querySelector("[data-focus]") ?? title).focus({ preventScroll: true });
  }
}

function renew(signal, renewIn) {
  if (signal.aborted) {
    return;
  }
  const inUse = view.main.querySelector(":focus:not(h1), .node:hover") || !getSelection().isCollapsed;
  if (document.hidden || inUse) {
    renewIn(1);
  } else {
    show({ renewal: true });
  }
}

function noSuchPage() {
  return [heading("No such page"), h("div.card", nothing("The console has no page at this address."))];
}

applyTheme();
addEventListener("hashchange", () => show());
session.onChangeElsewhere(() => show());
show();
