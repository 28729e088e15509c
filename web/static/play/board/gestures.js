// Turns pointers into taps, drags, pans and pinches.
import { absorbSecondTap } from "../../shared/second-tap.js";
import { useRef } from "../../shared/ui.js";
import { between, distance } from "../geometry.js";

const WOBBLE_PX = 8;

/**
 * `onGrab(point)` may take a drag by returning {move, drop, cancel}; a drag that nobody takes pans the board.
 * `onTap(point)` returns true if a second tap there would do something else. Points are in the board's pixels.
 */
export function useGestures(viewport, { onTap, onGrab }) {
  const fingers = useRef(new Map()).current;
  const gesture = useRef({});

  function pointOf(event) {
    const frame = viewport.ref.current.getBoundingClientRect();
    return [event.clientX - frame.left, event.clientY - frame.top];
  }

  function onPointerDown(event) {
    if (event.button) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pointOf(event));
    gesture.current.drag?.cancel();
    gesture.current = fingers.size === 1 ? { start: pointOf(event) } : {};
  }

  function onPointerMove(event) {
    const [from, to] = [fingers.get(event.pointerId), pointOf(event)];
    const { start } = gesture.current;
    if (!from || (start && distance(start, to) < WOBBLE_PX)) return;
    if (start) gesture.current = { drag: onGrab?.(start) };
    fingers.set(event.pointerId, to);
    const other = [...fingers.values()].find((point) => point !== to);
    if (gesture.current.drag) gesture.current.drag.move(to);
    else if (!other) viewport.move(from, to);
    else
      viewport.move(
        between(from, other, 0.5),
        between(to, other, 0.5),
        distance(to, other) / (distance(from, other) || 1),
      );
  }

  function onPointerUp(event) {
    if (!fingers.delete(event.pointerId)) return;
    const { start, drag } = gesture.current;
    gesture.current = {};
    if (event.type === "pointercancel") drag?.cancel();
    else if (!start) drag?.drop(pointOf(event));
    else if (onTap?.(start)) absorbSecondTap(event);
  }

  function onWheel(event) {
    event.preventDefault();
    viewport.move(pointOf(event), pointOf(event), Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)));
  }

  // Keeps the browser's own gestures out: a click that would land on a sheet that the tap has just opened,
  // or a fling that would swallow the next tap.
  const ontouchstart = (event) => event.cancelable && event.preventDefault();

  return { onPointerDown, onPointerMove, onPointerUp, onPointerCancel: onPointerUp, onWheel, ontouchstart };
}
