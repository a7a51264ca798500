// The stick and the buttons on a touch screen.
import { create as createStick } from 'nipplejs';
import { Vector2 } from 'three';

/** Pixels across. */
const STICK_SIZE = 104;

type SetButton = (code: string, down: boolean) => void;

/** A button has its `data-code` while it is held or, if it has `aria-pressed`, until its next press. */
function listenToButton(button: HTMLElement, set: SetButton): void {
  const { code = '' } = button.dataset;
  const latches = button.hasAttribute('aria-pressed');
  const show = (down: boolean): void => {
    button.classList.toggle('down', down);
    if (latches) button.setAttribute('aria-pressed', String(down));
    set(code, down);
  };
  // Not by clicks: a browser makes none for a second finger.
  button.addEventListener('pointerdown', ({ pointerId }) => {
    button.setPointerCapture(pointerId);
    show(!button.classList.contains('down'));
  });
  if (!latches) button.addEventListener('lostpointercapture', () => show(false));
}

/** Returns the stick's tilt, to the right and backwards and at most 1 long, and keeps that current. */
export function listenToTouchPad(pad: HTMLElement, zone: HTMLElement, set: SetButton): Vector2 {
  for (const button of Array.from(pad.querySelectorAll('button'))) listenToButton(button, set);
  pad.addEventListener('contextmenu', (event) => event.preventDefault());

  const tilt = new Vector2();
  const stick = createStick({
    zone,
    mode: 'static',
    position: { left: '50%', top: '50%' },
    size: STICK_SIZE,
    color: { front: 'white', back: 'rgb(29 43 63 / 55%)' },
    restOpacity: 1,
    dynamicPage: true,
  });
  stick.on('move', ({ data: { vector } }) => tilt.set(vector.x, -vector.y));
  stick.on('end', () => tilt.set(0, 0));
  return tilt;
}
