// What a mouse or fingers do on the view itself.
import { Vector2 } from 'three';

const TURN = 0.004; // radians a pixel
/** Pixels that a press may wander and still be a click. */
const CLICK_SLACK = 6;
/** ms for which a click waits, in case it is half of a double one. */
const DOUBLE_CLICK_TIME = 300;

export interface GestureListener {
  /** In radians, to the right and down. */
  turn: (right: number, down: number) => void;
  /** Multiplies the camera's distance. */
  zoom: (factor: number) => void;
  /** A click or a tap, from -1 to 1 rightwards and upwards. */
  point: (at: Vector2) => void;
}

const placeOf = ({ clientX, clientY }: MouseEvent): Vector2 => new Vector2(clientX, clientY);

export function listenForGestures(canvas: HTMLCanvasElement, listener: GestureListener): void {
  const pointers = new Map<number, Vector2>();
  let wandered = 0;
  let clickTimer: number | undefined;

  canvas.addEventListener('pointerdown', (event) => {
    if (document.pointerLockElement) return;
    canvas.setPointerCapture(event.pointerId);
    wandered = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, placeOf(event));
  });
  for (const type of ['pointerup', 'pointercancel'] as const)
    canvas.addEventListener(type, ({ pointerId }) => pointers.delete(pointerId));

  canvas.addEventListener('pointermove', (event) => {
    if (document.pointerLockElement) {
      listener.turn(event.movementX * TURN, event.movementY * TURN);
      return;
    }
    const [before, now] = [pointers.get(event.pointerId), placeOf(event)];
    if (!before) return;
    const other = [...pointers.values()].find((place) => place !== before);
    if (other) listener.zoom((other.distanceTo(before) + 1) / (other.distanceTo(now) + 1));
    else listener.turn((now.x - before.x) * TURN, (now.y - before.y) * TURN);
    wandered += now.distanceTo(before);
    before.copy(now);
  });

  canvas.addEventListener('click', ({ offsetX, offsetY, detail }) => {
    window.clearTimeout(clickTimer);
    if (detail > 1 || wandered > CLICK_SLACK || document.pointerLockElement) return;
    const at = new Vector2(
      (2 * offsetX) / canvas.clientWidth - 1,
      1 - (2 * offsetY) / canvas.clientHeight,
    );
    clickTimer = window.setTimeout(() => listener.point(at), DOUBLE_CLICK_TIME);
  });
  canvas.addEventListener('dblclick', () => {
    // A browser that refuses leaves dragging, which does the same.
    if (matchMedia('(pointer: fine)').matches)
      Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
  });
  canvas.addEventListener('wheel', ({ deltaY }) => listener.zoom(1.1 ** Math.sign(deltaY)), {
    passive: true,
  });
}
