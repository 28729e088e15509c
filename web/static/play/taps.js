// Sends taps to the game, each of them exactly once.
import { post } from "../shared/api.js";
import { freshKey } from "../shared/keys.js";
import { useRef, useState } from "../shared/ui.js";

const TRIES = 5;
const PAUSE_MS = 600;
const TIMEOUT_MS = 8000;

async function deliver(body) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await post("/api/tap", body, { timeout: TIMEOUT_MS });
    } catch (problem) {
      // It may have arrived and only the reply been lost; the key keeps it from applying twice.
      if (problem.code !== "offline" || attempt === TRIES) throw problem;
      await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    }
  }
}

/** `tap` resolves to the revision that it made, or to null. `busy` lasts until that revision is on show. */
export function useTaps(view, onProblem) {
  const [sending, setSending] = useState(0);
  const [awaited, setAwaited] = useState(0);
  const queue = useRef(Promise.resolve());
  const busy = useRef(false);
  busy.current = sending > 0 || view.revision < awaited;

  async function send(body) {
    try {
      const { revision } = await deliver(body);
      setAwaited(revision);
      return revision;
    } catch (problem) {
      onProblem(problem.message);
      return null;
    } finally {
      setSending((count) => count - 1);
    }
  }

  /** `refined` is a promise of keys that the command is waiting for. It keeps its place among the taps. */
  async function tap(command, refined) {
    // A button tapped twice was meant once. A drag names its own piece and place, so it can wait its turn.
    if (busy.current && command.type !== "drag") return null;
    busy.current = true;
    setSending((count) => count + 1);
    const body = { key: freshKey(), moment: view.moment, tap: command };
    queue.current = queue.current.then(async () => send({ ...body, tap: { ...command, ...(await refined) } }));
    return queue.current;
  }

  return { tap, busy: busy.current };
}
