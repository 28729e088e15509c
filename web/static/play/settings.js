// What each screen chooses for itself. shared/theme.js reads the same entry.
import { useState } from "../shared/ui.js";
import { askIn } from "../shared/units.js";

const ENTRY = "tableumpire";
const USUAL = { theme: "auto", units: "in", seat: "near", speech: false, sound: true, map: "both" };

function stored() {
  try {
    return { ...USUAL, ...JSON.parse(localStorage.getItem(ENTRY)) };
  } catch {
    return USUAL;
  }
}

askIn(stored().units);

export function useSettings() {
  const [settings, setSettings] = useState(stored);

  function choose(changes) {
    const chosen = { ...settings, ...changes };
    setSettings(chosen);
    dispatchEvent(new CustomEvent("themechosen", { detail: chosen.theme }));
    askIn(chosen.units);
    try {
      localStorage.setItem(ENTRY, JSON.stringify(chosen));
    } catch {
      // Private browsing: the choice lasts as long as the page.
    }
  }

  return { ...settings, choose };
}
