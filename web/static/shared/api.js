// Requests to the server. Each gives the reply's JSON, or throws a Problem that a player can read.
import { inUnits } from "./units.js";

export class Problem extends Error {
  /** `code` is the server's, or "offline" when no reply came. */
  constructor(code, message, status = 0) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

const MOST_BYTES = 50_000_000;
const OFFLINE = "Table Umpire cannot be reached. Check the Wi-Fi, and that it is still running.";

const PLAYERS = "role=player";

/** Makes this the players' window for good, whatever the browser's other windows pair as. */
export const keepToPlayersView = () => history.replaceState(null, "", `/?${PLAYERS}`);

/** The server also reads the Referer, but a browser can be told not to send one, and secrets must hold. */
export const inThisRole = (url) =>
  location.search.includes(PLAYERS) ? `${url}${url.includes("?") ? "&" : "?"}${PLAYERS}` : url;

/** A Blob or File `body` is sent as it is, anything else as JSON. `timeout` is in milliseconds. */
export async function request(method, url, body, { timeout = 120_000 } = {}) {
  // A browser reports a refused upload as a lost connection.
  if (body instanceof File && body.size > MOST_BYTES)
    throw new Problem("too-large", `${body.name}: is larger than the limit of 50 MB.`);
  const raw = body === undefined || body instanceof Blob;
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), timeout);
  let reply, text;
  try {
    reply = await fetch(inThisRole(inUnits(url)), {
      method,
      body: raw ? body : JSON.stringify(body),
      headers: { Accept: "application/json", ...(raw ? {} : { "Content-Type": "application/json" }) },
      signal: giveUp.signal,
    });
    text = await reply.text();
  } catch {
    throw new Problem("offline", OFFLINE);
  } finally {
    clearTimeout(timer);
  }
  const data = parsed(text);
  if (reply.ok) return data;
  // The program was restarted, and its passes with it.
  if (reply.status === 401) location.assign("/pair?stale=1");
  throw new Problem(data?.code ?? "error", data?.message ?? `The server said ${reply.status}.`, reply.status);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export const get = (url, query) => request("GET", query ? `${url}?${new URLSearchParams(query)}` : url);
export const post = (url, body, options) => request("POST", url, body, options);
export const put = (url, body, options) => request("PUT", url, body, options);
