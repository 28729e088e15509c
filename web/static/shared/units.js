// @ts-check
// The server words every length, so each request says which units this screen reads.

let units = "in";

export const askedIn = () => units;

/** @param {string} chosen "in" or "cm" */
export function askIn(chosen) {
  if (chosen === units) return;
  units = chosen;
  dispatchEvent(new Event("unitschosen"));
}

/** @param {string} url */
export const inUnits = (url) => (units === "in" ? url : `${url}${url.includes("?") ? "&" : "?"}units=${units}`);
