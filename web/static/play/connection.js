// The stream of views, and whether the newest can still be trusted.
import { get, inThisRole } from "../shared/api.js";
import { useLayoutEffect, useState } from "../shared/ui.js";
import { inUnits } from "../shared/units.js";

// The server pings each second. After sleep a stream is dead and looks alive, so only silence tells.
const SILENCE_MS = 3000;
const CHECK_MS = 250;

function follow(onView, onLive) {
  let stream, heard, opened;

  function hear() {
    heard = Date.now();
    onLive(true);
  }

  function connect() {
    stream?.close();
    opened = Date.now();
    // A browser allows six connections to a server, so a tab that nobody sees gives its own up.
    if (document.hidden) return;
    stream = new EventSource(inThisRole(inUnits("/api/events")));
    stream.addEventListener("ping", hear);
    stream.addEventListener("view", (message) => {
      onView(JSON.parse(message.data));
      hear();
    });
    stream.addEventListener("error", ({ target }) => {
      // A refused stream does not say why. A plain request does, and leads an unpaired device to pair.
      if (target.readyState === EventSource.CLOSED) get("/api/view").catch(() => {});
    });
  }

  function check() {
    if (Date.now() - heard < SILENCE_MS) return;
    onLive(false);
    if (Date.now() - opened >= SILENCE_MS) connect();
  }

  function wake() {
    connect();
    check();
  }

  heard = Date.now();
  connect();
  setInterval(check, CHECK_MS);
  document.addEventListener("visibilitychange", wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("online", wake);
  addEventListener("unitschosen", connect);
}

/** For the root of the page: the stream lasts as long as the page does. */
export function useConnection() {
  const [view, setView] = useState(null);
  const [live, setLive] = useState(true);
  useLayoutEffect(() => follow(setView, setLive), []);
  return { view, live };
}
