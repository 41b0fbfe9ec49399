// What the signed-in person may do. The server decides; this only keeps the console from asking for what it would refuse.

import { layerOf, stemOf } from "./names.js";

let caller = null;

/** @param {?{name: string, role: string, layers: string[], datasets: string[]}} who as `GET me` gives it */
export const actAs = (who) => (caller = who);

export const me = () => caller;

const isAdmin = () => caller.role === "admin";

export const isEngineer = () => caller.role === "engineer" || isAdmin();

export const isProducer = () => caller.role === "producer";

export const mayFeedAny = () => isEngineer() || isProducer();

export const mayFeed = (dataset) => isEngineer() || caller.datasets.includes(dataset);

/** To retry or cancel it. */
export const mayControl = (run) => (run.kind === "erase" ? isAdmin() : isEngineer());

export const mayUseEnvironments = () => isEngineer() || caller.role === "developer";

const LAYERS_OF = { producer: ["quarantine"], developer: ["silver", "gold", "platinum"] };

export const mayReadIn = (layer) => isEngineer() || (LAYERS_OF[caller.role] ?? caller.layers).includes(layer);

export const mayRead = (table) => mayReadIn(layerOf(table)) && (!isProducer() || mayFeed(stemOf(table)));

/** Such as `analyst for gold, platinum`. */
export const roleInWords = () => [caller.role, [...caller.layers, ...caller.datasets].join(", ")].filter(Boolean).join(" for ");
