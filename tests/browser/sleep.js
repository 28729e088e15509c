// A tablet's sleep, as a page meets it: its streams fall silent for good, and still say that they are open.
(() => {
  const streams = [];
  let asleep = false;

  window.EventSource = class extends EventSource {
    constructor(address) {
      super(address);
      this.dead = asleep;
      streams.push(this);
    }

    addEventListener(type, listener) {
      super.addEventListener(type, (event) => this.dead || listener(event));
    }
  };

  window.fallAsleep = () => {
    asleep = true;
    for (const stream of streams) stream.dead = true;
  };

  window.wakeUp = (announced) => {
    asleep = false;
    if (announced) document.dispatchEvent(new Event("visibilitychange"));
  };
})();
