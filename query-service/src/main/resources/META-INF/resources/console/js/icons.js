import { svg } from "./dom.js";

const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5";

const SHAPES = {
  check: `${RING}M5.4 8.2l1.8 1.8l3.4-3.8`,
  cross: `${RING}M5.9 5.9l4.2 4.2m0-4.2l-4.2 4.2`,
  stop: `${RING}M5 8h6`,
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  ring: RING,
  info: `${RING}M8 7.4V11M8 5v.1`,
  alert: "M8 2.2l6.3 11.3H1.7zM8 6.6v3M8 11.6v.1",
  graph: "M1.8 2.5h4v3.5h-4zM1.8 10h4v3.5h-4zM10.2 6.2h4v3.6h-4zM5.8 4.3H8v7.4H5.8M8 8h2.2",
  table: "M2 3h12v10H2zM2 6.5h12M6.2 6.5V13",
  run: "M1.5 8h3l2-5l3 10l2-5h3",
  funnel: "M2 3h12L9.5 8.5V13l-3-1.3V8.5z",
  calendar: "M2.5 3.5h11v10h-11zM2.5 6.8h11M5.5 2v2.5M10.5 2v2.5",
  bell: "M3 11.5l1-1.5V6.5a4 4 0 0 1 8 0V10l1 1.5zM6.8 14h2.4",
  prompt: "M3 4.5L6.5 8L3 11.5M8.5 12H13",
  inlet: "M8 2v7.5M5 6.8l3 3l3-3M2.5 10.5v3h11v-3",
  person: "M8 2.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5M3 13.5c.5-4.7 9.5-4.7 10 0",
  file: "M3.5 1.8h6l3 3v9.4h-9zM9.3 1.8v3.2h3.2M5.8 8.2h4.4M5.8 10.8h4.4",
  branch: "M4.5 2v12M11.5 2v2.5c0 4-7 2.5-7 6.5",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  copy: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  outside: "M9.5 2.5h4v4M13.5 2.5L8 8M6.5 3.5h-4v10h10v-4",
  theme: `${RING}M8 1.75v12.5M8 5h5.4M8 8h6.2M8 11h5.4`,
  leave: "M6 2.5H2.5v11H6M6.5 8H14M11.2 5.2L14 8l-2.8 2.8",
};

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: SHAPES[name] }));
}
