// Keyboard, gamepad and touch pad, as one set of wishes.
import { Vector2 } from 'three';
import { listenToTouchPad } from './touch-pad.js';

const STICK_TURN = 2.6; // radians a second
const DEAD_ZONE = 0.15;

/** The gamepad's buttons, in its standard mapping, under names that no key has. */
const padButtons = { 0: 'PadA', 1: 'PadB', 3: 'PadY', 4: 'PadLB', 5: 'PadRB', 7: 'PadRT' };
const jumpCodes = ['Space', 'PadA', 'TouchJump'];

function stick(x = 0, y = 0): Vector2 {
  const tilt = new Vector2(x, y);
  return tilt.setLength(Math.max(0, (Math.min(1, tilt.length()) - DEAD_ZONE) / (1 - DEAD_ZONE)));
}

function isTyping({ target }: KeyboardEvent): boolean {
  return (
    target instanceof HTMLSelectElement ||
    (target instanceof HTMLInputElement && target.type !== 'checkbox')
  );
}

export interface ControlListener {
  /** A key, by its `code`, or a gamepad button went down. */
  press: (code: string) => void;
  /** In radians, to the right and down. */
  turn: (right: number, down: number) => void;
}

export class Controls {
  readonly #held = new Set<string>();
  readonly #touchTilt: Vector2;
  #padWalk = new Vector2();
  #jump = { jump: false, releaseJump: false };

  constructor(
    touch: { pad: HTMLElement; stick: HTMLElement },
    readonly listener: ControlListener,
  ) {
    // In the capture phase, since the settings panel keeps key events to itself.
    const capture = { capture: true };
    addEventListener(
      'keydown',
      (event) => {
        if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
        if (event.code === 'Space' || event.code.startsWith('Arrow')) event.preventDefault();
        this.#set(event.code, true);
      },
      capture,
    );
    addEventListener(
      'keyup',
      (event) => {
        if (event.code === 'Space' && !isTyping(event)) event.preventDefault();
        this.#set(event.code, false);
      },
      capture,
    );
    // A key that comes up while the page is out of focus is never heard of.
    addEventListener('blur', () => {
      for (const code of this.#held) if (!code.startsWith('Touch')) this.#set(code, false);
    });
    this.#touchTilt = listenToTouchPad(touch.pad, touch.stick, (code, down) =>
      this.#set(code, down),
    );
  }

  #set(code: string, down: boolean): void {
    if (down === this.#held.has(code)) return;
    if (down) this.#held.add(code);
    else this.#held.delete(code);
    if (jumpCodes.includes(code)) this.#jump[down ? 'jump' : 'releaseJump'] = true;
    if (down) this.listener.press(code);
  }

  #holds(...codes: string[]): boolean {
    return codes.some((code) => this.#held.has(code));
  }

  #axis(less: string[], more: string[]): number {
    return Number(this.#holds(...more)) - Number(this.#holds(...less));
  }

  /** Reads the gamepad, and turns the camera for what is held. */
  poll(elapsed: number): void {
    // A page that is not on a secure origin may have no gamepads to ask for.
    const pad =
      'getGamepads' in navigator ? navigator.getGamepads().find((each) => each?.connected) : null;
    for (const [index, code] of Object.entries(padButtons))
      this.#set(code, pad?.buttons[Number(index)]?.pressed ?? false);
    this.#padWalk = stick(pad?.axes[0], pad?.axes[1]);
    const look = stick(pad?.axes[2], pad?.axes[3]);
    look.x += this.#axis(['KeyQ'], ['KeyE']);
    this.listener.turn(look.x * STICK_TURN * elapsed, look.y * STICK_TURN * elapsed);
  }

  /** To the right and backwards, at most 1 long. */
  get walk(): Vector2 {
    const right = this.#axis(['KeyA', 'ArrowLeft'], ['KeyD', 'ArrowRight']);
    const back = this.#axis(['KeyW', 'ArrowUp'], ['KeyS', 'ArrowDown']);
    return new Vector2(right, back)
      .add(this.#padWalk)
      .add(stick(this.#touchTilt.x, this.#touchTilt.y))
      .clampLength(0, 1);
  }

  get running(): boolean {
    return this.#holds('ShiftLeft', 'ShiftRight', 'PadRT', 'TouchRun');
  }

  get crouching(): boolean {
    return this.#holds('KeyC', 'PadB', 'TouchCrouch');
  }

  /** What the jump button did since the last call, however briefly. */
  takeJump(): { jump: boolean; releaseJump: boolean } {
    const taken = this.#jump;
    this.#jump = { jump: false, releaseJump: false };
    return taken;
  }
}
