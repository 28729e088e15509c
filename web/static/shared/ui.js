// Preact, its hooks and the html`…` template tag, from one place.
import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { Component, Fragment, createContext, h, render } from "../vendor/preact.js";
export * from "../vendor/hooks.js";

export const html = htm.bind(h);

/** classes("piece", selected && "selected") */
export const classes = (...names) => names.filter(Boolean).join(" ");
