// Lists whatever on the screen is cut off, overlapping, too small for a finger or without a name.
() => {
  const faults = [];
  const root = document.querySelector(".sheet") ?? document.querySelector(".screen");
  const all = (selector) => [...root.querySelectorAll(selector)].filter((each) => each.getClientRects().length);
  const box = (element) => element.getBoundingClientRect();
  const nameOf = (element) =>
    (element.closest("[aria-label]:not(section, nav, svg)")?.ariaLabel ?? element.textContent).trim() ||
    element.querySelector("img")?.alt;
  const fault = (what, ...elements) => faults.push(`${what}: ${elements.map(nameOf).join(" and ")}`);

  function checkApart(elements, slack = 1.5) {
    const boxes = elements.map(box);
    boxes.forEach((a, n) =>
      boxes.slice(0, n).forEach((b, m) => {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > slack && down > slack) fault("overlapping", elements[n], elements[m]);
      }),
    );
  }

  function checkWithin(elements, frame) {
    for (const element of elements) {
      const { left, right, top, bottom } = box(element);
      const room = [left - frame.left, frame.right - right, top - frame.top, frame.bottom - bottom];
      if (Math.min(...room) < -1) fault("cut off", element);
    }
  }

  const parts = all(".header, .stage, .rail, .panel, .next-steps");
  checkApart(parts);
  checkWithin([root, ...parts], new DOMRect(0, 0, innerWidth, innerHeight));
  for (const part of [...parts, ...all(".sheet > .stack")]) {
    if (part.scrollWidth > part.clientWidth + 1) fault("too wide", part);
    checkApart([...part.querySelectorAll("button, .button, h1, .note")]);
  }
  for (const control of all("button, .button, input[type=range]")) {
    if (Math.min(box(control).width, box(control).height) < 43.5) fault("under 44 px", control);
    if (control.scrollWidth > control.clientWidth + 1) fault("words cut off", control);
    if (!nameOf(control)) faults.push(`no name: ${control.outerHTML}`);
  }
  for (const panel of all(".panel")) if (box(panel).height < 120) faults.push("no room for the panel");
  for (const board of all(".board")) {
    const labels = all(".label text");
    checkWithin([...labels, ...all(".token")], box(board));
    labels.forEach((label, n) => {
      for (const other of [...labels.slice(0, n), ...all(".token")]) checkApart([label, other]);
    });
    // A round or diamond token does not fill its box, so it is the letters that must stay clear.
    checkApart(all(".piece text"));
  }
  return faults;
}
