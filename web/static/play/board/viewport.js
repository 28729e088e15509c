// Which part of the table is on the screen, and which way round.
import { useLayoutEffect, useRef, useState } from "../../shared/ui.js";
import { ahead, bearing, boundsOf, clamp } from "../geometry.js";
import { SEATS } from "../hints.js";

const MARGIN_PX = 10;
const MOST_PX_PER_INCH = 120;

function useSize(ref) {
  const [size, setSize] = useState(null);
  useLayoutEffect(() => {
    const element = ref.current;
    const measure = () => setSize([element.clientWidth, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

const axesOf = (seat) => SEATS[seat] ?? SEATS.near;

/** Inches across and up the screen. */
const extentOf = ({ width, depth }, seat) =>
  [axesOf(seat).right, axesOf(seat).away].map((axis) => Math.abs(dot(axis, [width, depth])));

/** A style for the screen, so that upright it gives the board no more height than it can use. */
export function shapeOf(table, seat) {
  const [across, up] = extentOf(table, seat);
  return { "--tallness": String(Math.max(up / across, 0.6)) };
}

/** `pan` is where the table's middle lies, in pixels from the screen's. Put `ref` on the board's frame. */
export function useViewport(table, seat) {
  const ref = useRef();
  const size = useSize(ref);
  const [held, setHeld] = useState({ zoom: 1, pan: [0, 0] });
  const { right, away } = axesOf(seat);
  const room = (size ?? [1, 1]).map((side) => Math.max(1, side - 2 * MARGIN_PX));
  const extent = extentOf(table, seat);
  const fitted = Math.min(room[0] / extent[0], room[1] / extent[1]);

  function keptInView({ zoom, pan }) {
    const slack = extent.map((side, axis) => Math.max(0, (side * fitted * zoom - room[axis]) / 2));
    return { zoom, pan: pan.map((shift, axis) => clamp(shift, -slack[axis], slack[axis])) };
  }

  const { zoom, pan } = keptInView(held);
  const scale = fitted * zoom;
  const centre = room.map((side) => side / 2 + MARGIN_PX);
  const middle = [table.width / 2, table.depth / 2];

  function toScreen([x, y]) {
    const offset = [x - middle[0], y - middle[1]];
    return [centre[0] + pan[0] + scale * dot(offset, right), centre[1] + pan[1] - scale * dot(offset, away)];
  }

  function toTable([x, y]) {
    const [across, up] = [(x - centre[0] - pan[0]) / scale, (centre[1] + pan[1] - y) / scale];
    return middle.map((value, axis) => value + across * right[axis] + up * away[axis]);
  }

  /** Brings the point of the screen `from` to `to`, and zooms about it. */
  function move(from, to, factor = 1) {
    setHeld((old) => {
      const now = keptInView(old);
      const next = clamp(now.zoom * factor, 1, Math.max(2, MOST_PX_PER_INCH / fitted));
      const shifted = (shift, axis) =>
        to[axis] - centre[axis] + ((shift - from[axis] + centre[axis]) * next) / now.zoom;
      return keptInView({ zoom: next, pan: now.pan.map(shifted) });
    });
  }

  const turn = [right[0], -away[0], right[1], -away[1]];
  return {
    ...{ ref, size, scale, zoom, centre, right, away, toScreen, toTable, move },
    edges: boundsOf([toScreen([0, 0]), toScreen([table.width, table.depth])]),
    fit: () => setHeld({ zoom: 1, pan: [0, 0] }),
    /** A facing as SVG's rotate() takes it. */
    angle: (facing) => bearing(toScreen(middle), toScreen(ahead(middle, facing, 1))),
    screenFromTable: `matrix(${turn.map((value) => value * scale)},${toScreen([0, 0])})`,
    // Undoes that for one piece, so that its token is upright and sized in pixels.
    upright: `matrix(${[turn[0], turn[2], turn[1], turn[3]].map((value) => value / scale)},0,0)`,
  };
}
