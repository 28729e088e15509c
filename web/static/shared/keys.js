// @ts-check
// A request carries a key of its own, so that it applies once however often it is sent.

// crypto.randomUUID is absent over plain http, which is how a tablet reaches the laptop.
export const freshKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
