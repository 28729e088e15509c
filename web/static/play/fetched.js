// Answers from the server that depend on the state of the game.
import { get } from "../shared/api.js";
import { useLayoutEffect, useRef, useState } from "../shared/ui.js";
import { askedIn } from "../shared/units.js";

/**
 * Fetches `url`, unless it is null, and again when `moment` or the units change. Meanwhile the last answer is kept and
 * marked `stale`; with `keep`, even if it was for another url. One request is out at a time, so that scrubbing
 * or a busy table builds no queue.
 * @returns {{data?: any, problem?: Error, stale?: boolean}}
 */
export function useFetched(url, moment, { keep = false } = {}) {
  const version = `${moment} ${askedIn()}`;
  const [answer, setAnswer] = useState({});
  const waiting = useRef(false);
  const current = answer.url === url && answer.version === version;

  useLayoutEffect(() => {
    if (!url || current || waiting.current) return;
    waiting.current = true;
    get(url)
      .then(
        (data) => ({ data }),
        (problem) => ({ problem }),
      )
      .then((found) => {
        waiting.current = false;
        setAnswer({ url, version, ...found });
      });
  }, [url, version, answer]);

  return url && (answer.url === url || keep) ? { ...answer, stale: !current } : {};
}

export const withQuery = (path, query) => `${path}?${new URLSearchParams(query)}`;
