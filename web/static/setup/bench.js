// The scenario being worked on, and the requests that change it.
import { unitsNamed } from "../play/lengths.js";
import { useSettings } from "../play/settings.js";
import { get, post } from "../shared/api.js";
import { freshKey } from "../shared/keys.js";
import { createContext, useContext, useEffect, useRef, useState } from "../shared/ui.js";

// With ?new the guide works on the next game, even while another is in play.
const isNew = () => new URLSearchParams(location.search).has("new");
const STARTED = "This game has been started on another screen. Changes now go straight into it.";
// The state on show, which another screen may start or replace.
let showing = null;

// Of several cameras, the one on show.
let camera = null;
export const showCamera = (name) => (camera = name);

/** For the scenario on show, unless `query` asks for the `new` one. */
export function url(path, query = {}) {
  const own = { ...(isNew() && { new: "" }), ...(showing && { showing: showing.id }) };
  const which = "new" in query ? {} : own;
  return `/api/setup/${path}?${new URLSearchParams({ ...which, ...(camera && { camera }), ...query })}`;
}

export const upload = (path, file, query = {}) => post(url(path, { name: file.name, ...query }), file);

export const Bench = createContext();
export const useBench = () => useContext(Bench);

/** An edit that was tapped before a renaming was answered still means the same figure, side or terrain. */
function follow(renaming, change) {
  const kindOf = ({ type }) => type.split("-")[1];
  const { keys, type, side, to } = renaming;
  if (type === "rename-side" && change.keys?.side === side) change.keys = { ...change.keys, side: to };
  const isSame = change.name === renaming.name && kindOf(change) === kindOf(renaming);
  if (type.startsWith("change-") && keys?.name && isSame) change.name = keys.name;
}

export function useNewBench() {
  const [state, setState] = useState(null);
  const [message, setMessage] = useState(null);
  const settings = useSettings();
  const queue = useRef(Promise.resolve());
  const waiting = useRef(new Set()).current;
  const refusals = useRef(0);

  function say(text, tone = "good") {
    if (tone === "danger") refusals.current += 1;
    setMessage(text ? { text, tone } : null);
  }

  function show(next) {
    if (next.in_play && showing?.in_play === false) {
      history.replaceState(null, "", `/setup${location.hash}`);
      say(STARTED, "warning");
    }
    showing = next;
    setState(next);
  }
  const catchUp = () => get(url("state")).then(show, () => {});

  /** Runs after what was asked before it. Gives the work's result, or undefined once its problem is shown. */
  function attempt(work) {
    const before = refusals.current;
    queue.current = queue.current.then(work).then(
      (result) => {
        if (result?.scenario) show(result);
        // A complaint stays until the player has done something since.
        if (refusals.current === before) setMessage((shown) => (shown?.tone === "danger" ? null : shown));
        return result;
      },
      async (problem) => {
        say(problem.message, "danger");
        if (problem.code === "replaced") await catchUp();
      },
    );
    return queue.current;
  }

  const refresh = () => attempt(() => get(url("state")));

  function edit(asked) {
    const change = { ...asked };
    waiting.add(change);
    return attempt(async () => {
      waiting.delete(change);
      const after = await post(url("edit"), { key: freshKey(), edit: change });
      waiting.forEach((later) => follow(change, later));
      return after;
    });
  }

  /** Whether `work` ended in a complaint. */
  async function isRefused(work) {
    const before = refusals.current;
    await work();
    return refusals.current > before;
  }

  /** Calls `go` once all that was typed is in. A field that was refused holds the player back, once. */
  async function leave(go) {
    await queue.current;
    await new Promise((drawn) => setTimeout(drawn));
    const refused = document.querySelector('[aria-invalid="true"]:not([data-pointed-out])');
    if (!refused) return go();
    refused.dataset.pointedOut = "";
    return refused.focus();
  }

  // Set-up moves between the laptop and the tablet.
  useEffect(() => {
    const onReturn = () => document.hidden || catchUp();
    refresh();
    document.addEventListener("visibilitychange", onReturn);
    addEventListener("focus", onReturn);
  }, []);

  // The play screen's own choice, so that a player says "centimetres" once.
  const units = {
    ...unitsNamed(settings.units),
    name: settings.units,
    choose: (name) => settings.choose({ units: name }),
  };
  return { ...state, message, units, attempt, edit, refresh, say, isRefused, leave };
}

/** Calls `work` again `pause` milliseconds after it ends, while the page is in view. */
export function useRepeat(work, pause, deps = []) {
  useEffect(() => {
    let timer;
    let going = true;
    async function round() {
      if (!document.hidden) await work(() => going).catch(() => {});
      if (going) timer = setTimeout(round, pause);
    }
    round();
    return () => {
      going = false;
      clearTimeout(timer);
    };
  }, deps);
}

/**
 * What the camera makes of the table, and a function that asks again at once.
 * @returns {[any, () => void]}
 */
export function useLook(pause = 700) {
  const [look, setLook] = useState(null);
  const [asked, setAsked] = useState(0);
  useRepeat(
    async (going) => {
      const seen = await get(url("look"));
      if (going()) setLook(seen);
    },
    pause,
    [asked, pause],
  );
  return [look, () => setAsked((count) => count + 1)];
}

/** State that this device remembers. */
export function useKept(name, usual) {
  const key = `tableumpire-setup-${name}`;
  const [value, setValue] = useState(() => {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? usual;
    } catch {
      return usual;
    }
  });
  function keep(next) {
    setValue(next);
    try {
      localStorage.setItem(key, JSON.stringify(next));
    } catch {
      // A private window: it lasts until the page is closed.
    }
  }
  return [value, keep];
}
