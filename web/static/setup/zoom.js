// Pinching and wheeling a drawing of the table.
import { useLayoutEffect, useRef, useState } from "../shared/ui.js";
import { gap, midway } from "./outlines.js";

const MOST_ZOOM = 8;
// Room for a handle that lies on the table's edge.
const MARGIN_PX = 14;

const clamped = (value, least, most) => Math.min(most, Math.max(least, value));

export function useZoom(svg, { width, depth }) {
  const [box, setBox] = useState({ width: 600, height: 600 });
  const [view, setView] = useState({ zoom: 1, x: 0, y: 0 }); // x and y: inches from the table's middle
  const fingers = useRef(new Map());

  useLayoutEffect(() => {
    const measure = () => setBox(svg.current.getBoundingClientRect());
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);

  const fitted = Math.min((box.width - 2 * MARGIN_PX) / width, (box.height - 2 * MARGIN_PX) / depth);
  const pxPerInch = fitted * view.zoom;

  /** What was under `from` comes to be under `to`. Both are in pixels from the drawing's middle. */
  function zoomBy(factor, from = [0, 0], to = from) {
    setView((before) => {
      const zoom = clamped(before.zoom * factor, 1, MOST_ZOOM);
      const [x, y] = [before.x, before.y].map((middle, axis) => {
        const slack = (([width, depth][axis] / 2) * (zoom - 1)) / zoom;
        return clamped(middle + (from[axis] / before.zoom - to[axis] / zoom) / fitted, -slack, slack);
      });
      return { zoom, x, y };
    });
  }

  function fromMiddle({ clientX, clientY }) {
    const { left, right, top, bottom } = svg.current.getBoundingClientRect();
    return [clientX - (left + right) / 2, clientY - (top + bottom) / 2];
  }

  const [across, down] = [box.width / pxPerInch, box.height / pxPerInch];
  return {
    pxPerInch,
    zoom: view.zoom,
    zoomBy,
    viewBox: `${width / 2 + view.x - across / 2} ${view.y - depth / 2 - down / 2} ${across} ${down}`,
    onWheel(event) {
      event.preventDefault();
      zoomBy(Math.exp(-event.deltaY / 400), fromMiddle(event));
    },
    /** True when this is a second finger, which ends whatever the first was doing. */
    press: (event) => fingers.current.set(event.pointerId, fromMiddle(event)).size > 1,
    release: (event) => fingers.current.delete(event.pointerId),
    move(event) {
      if (!fingers.current.has(event.pointerId)) return;
      const before = [...fingers.current.values()];
      const after = [...fingers.current.set(event.pointerId, fromMiddle(event)).values()];
      if (after.length === 2)
        zoomBy(gap(...after) / Math.max(gap(...before), 1), midway(...before), midway(...after));
    },
  };
}
