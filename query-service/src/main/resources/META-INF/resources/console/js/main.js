// Turns the address into a page.

import { closeDialogs, onChanged } from "./actions.js";
import { Api } from "./api.js";
import { h, replace } from "./dom.js";
import { applyTheme, frame } from "./frame.js";
import { forgetLake } from "./lake.js";
import { href } from "./names.js";
import { batches, datasets } from "./pages/batches.js";
import { deprecations } from "./pages/deprecations.js";
import { environment, environments } from "./pages/environments.js";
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
import { keepingPlace } from "./place.js";
import { actAs, isEngineer, mayFeedAny, mayReadIn, mayUseEnvironments, me } from "./role.js";
import * as session from "./session.js";
import { failure, heading, nothing, notForYou } from "./widgets.js";

/**
 * @typedef {Object} Visit what a page is given; it returns its content
 * @property {Api} api
 * @property {string[]} segments those after the section's name
 * @property {Object<string, string>} parameters
 * @property {(parameters: Object) => void} remember puts them in the address, without a new visit
 * @property {(seconds: number) => void} renewIn has the page drawn again
 */

const anyone = () => true;

const SECTIONS = [
  { name: "", title: "Overview", shape: "graph", page: overview, isOpen: anyone },
  { name: "tables", title: "Tables", shape: "table", page: tables, item: table, isOpen: anyone },
  { name: "runs", title: "Runs", shape: "run", page: runs, item: run, isOpen: mayFeedAny },
  { name: "batches", title: "Batches", shape: "file", page: datasets, item: batches, isOpen: mayFeedAny },
  { name: "sources", title: "Sources", shape: "inlet", page: sources, isOpen: isEngineer },
  { name: "quarantine", title: "Quarantine", shape: "funnel", page: quarantines, item: quarantine, isOpen: () => mayReadIn("quarantine") },
  { name: "deprecations", title: "Deprecations", shape: "calendar", page: deprecations, isOpen: mayFeedAny },
  { name: "environments", title: "Environments", shape: "branch", page: environments, item: environment, isOpen: mayUseEnvironments },
  { name: "notifications", title: "Notifications", shape: "bell", page: notifications, isOpen: isEngineer },
  { name: "sql", title: "SQL", shape: "prompt", page: sql, isOpen: anyone },
];

/** So many seconds, a renewal waits for someone who is selecting text. */
const PATIENCE = 30;

/** The frame, which is made anew for each token. */
let view = null;
let visit = new AbortController();

function signOut(why) {
  session.signOut();
  if (!why) {
    history.replaceState(null, "", "#/");
  }
  show({ why });
}

function forgetPerson() {
  view = null;
  actAs(null);
  forgetLake();
  closeDialogs();
  replace(document.body);
}

async function enter(api) {
  const token = session.token();
  const who = await api.get("me");
  api.signal.throwIfAborted();
  actAs(who);
  view = { token, ...frame(SECTIONS.filter(({ isOpen }) => isOpen()), { tableNames, signOut: () => signOut() }) };
  replace(document.body, view.element);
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
  const asked = location.hash;
  const { segments, parameters } = address();
  if (segments[0] === "sign-in") {
    history.replaceState(null, "", "#/");
    const accepted = await session.signInWithTicket(segments[1] ?? "").catch(() => false);
    return show({ why: !accepted && "That link has been used, or is more than an hour old." });
  }
  if (view?.token !== session.token()) {
    forgetPerson();
  }
  if (!session.token()) {
    document.title = "Sign in · Assay";
    return replace(document.body, signIn(why, show));
  }

  const api = new Api(signal);
  const section = SECTIONS.find(({ name }) => name === segments[0]);
  const title = segments[1] || (section?.title ?? "Assay");
  const renewIn = (seconds) => setTimeout(() => renew(signal), seconds * 1000);
  const remember = (kept) => history.replaceState(null, "", href(segments, kept));
  let content;
  try {
    if (!me()) {
      await enter(api);
    }
    view.mark(section);
    view.main.ariaBusy = String(!renewal);
    const page = (segments[1] ? section?.item : section?.page) ?? noSuchPage;
    content =
      section?.isOpen() === false
        ? [heading(section.title), notForYou()]
        : await page({ api, segments: segments.slice(1), parameters, remember, renewIn });
  } catch (error) {
    if (signal.aborted) {
      return;
    }
    if (error.code === "UNAUTHENTICATED") {
      return signOut("The stack no longer accepts this browser's token.");
    }
    content = [heading(title), failure(error)];
    if (error.code === "UNREACHABLE") {
      renewIn(5);
    }
  }
  if (renewal && location.hash !== asked && !signal.aborted) {
    // A filter was changed while the page was loading.
    show({ renewal });
  } else if (!signal.aborted) {
    draw([why && failure({ message: `You are still signed in as ${me()?.name}.` }, why), content], renewal);
  }
}

function draw(content, renewal) {
  if (!view) {
    return replace(document.body, h("main", content, h("div", h("button", { onclick: () => signOut() }, "Sign out"))));
  }
  const fill = () => (replace(view.main, content).ariaBusy = "false");
  if (renewal) {
    keepingPlace(view.main, fill);
  } else {
    fill();
    scrollTo(0, 0);
    (view.main.querySelector("[data-focus]") ?? view.main.querySelector("h1")).focus({ preventScroll: true });
  }
  document.title = `${view.main.querySelector("h1").textContent} · Assay`;
}

function renew(signal, waited = 0) {
  if (signal.aborted) {
    return;
  }
  if (document.hidden || (waited < PATIENCE && !getSelection().isCollapsed)) {
    setTimeout(() => renew(signal, waited + 1), 1000);
  } else {
    show({ renewal: true });
  }
}

function noSuchPage() {
  return [heading("No such page"), h("div.card", nothing("The console has no page at this address."))];
}

applyTheme();
addEventListener("hashchange", () => {
  closeDialogs();
  show();
});
session.onChangeElsewhere(() => show());
onChanged(() => show({ renewal: true }));
show();
