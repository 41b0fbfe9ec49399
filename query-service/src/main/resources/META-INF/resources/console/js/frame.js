// What surrounds every page: the menu, the search for a table, the theme.

import { h, replace } from "./dom.js";
import { words } from "./format.js";
import { icon } from "./icons.js";
import { href } from "./names.js";
import { me, roleInWords } from "./role.js";

const THEME = "assay.theme";
const THEMES = ["system", "light", "dark"];

const chosenTheme = () => THEMES.find((theme) => theme === localStorage.getItem(THEME)) ?? THEMES[0];

export function applyTheme() {
  document.documentElement.dataset.theme = chosenTheme();
}

export const brand = () => h("div.brand", h("img", { src: "logo.svg", alt: "" }), "Assay");

/** @param {{name: string, title: string, shape: string}[]} sections */
export function frame(sections, { tableNames, signOut }) {
  const main = h("main");
  const links = sections.map(({ name, title, shape }) => h("a", { href: href([name]) }, icon(shape), title));
  const element = h(
    "div.frame",
    h("button.skip", { onclick: () => main.querySelector("h1")?.focus() }, "Skip to the page"),
    h(
      "aside.sidebar",
      brand(),
      search(tableNames),
      h("nav", { "aria-label": "Sections" }, links),
      h(
        "footer",
        h("div.person", icon("person"), h("span", h("span.for-readers", "Signed in as "), h("strong", me().name), " ", h("small", roleInWords()))),
        themeButton(),
        h("button.plain", { onclick: signOut }, icon("leave"), "Sign out"),
      ),
    ),
    main,
  );
  const mark = (current) => links.forEach((link, i) => (link.ariaCurrent = sections[i] === current ? "page" : null));
  return { element, main, mark };
}

function search(tableNames) {
  const options = h("datalist", { id: "table-names" });
  const input = h("input", {
    id: "search",
    list: "table-names",
    placeholder: "Find a table  /",
    "aria-label": "Find a table",
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    onfocus: async () => replace(options, (await tableNames()).map((name) => h("option", { value: name }))),
  });
  function go(event) {
    event.preventDefault();
    const text = input.value.trim();
    const exact = [...options.children].some((option) => option.value === text);
    location.hash = exact ? href(["tables", text]) : href(["tables"], { filter: text });
    input.value = "";
  }
  return h("form", { role: "search", onsubmit: go }, input, options);
}

function themeButton() {
  const label = () => `${words(chosenTheme())} theme`;
  const text = h("span", label());
  function next() {
    localStorage.setItem(THEME, THEMES[(THEMES.indexOf(chosenTheme()) + 1) % THEMES.length]);
    applyTheme();
    text.textContent = label();
  }
  return h("button.plain", { onclick: next }, icon("theme"), text);
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
});
