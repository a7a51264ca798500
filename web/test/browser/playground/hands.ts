// The two ways to play, behind one interface. Both send what a real device would.
import type { CDPSession, Locator, Page } from 'playwright-core';

export type Action = 'forward' | 'back' | 'left' | 'right' | 'jump' | 'crouch' | 'run';

/** Pixels from the top left. */
export interface Point {
  x: number;
  y: number;
}

export interface Hands {
  set: (action: Action, on: boolean) => Promise<void>;
  press: (target: Locator) => Promise<void>;
  pressAt: (point: Point) => Promise<void>;
  drag: (from: Point, to: Point) => Promise<void>;
}

const keys = {
  forward: 'w',
  back: 's',
  left: 'a',
  right: 'd',
  jump: 'Space',
  crouch: 'c',
  run: 'Shift',
};

export function keyboardAndMouse({ keyboard, mouse }: Page): Hands {
  return {
    set: (action, on) => keyboard[on ? 'down' : 'up'](keys[action]),
    press: (target) => target.click(),
    pressAt: ({ x, y }) => mouse.click(x, y),
    async drag(from, to) {
      await mouse.move(from.x, from.y);
      await mouse.down();
      await mouse.move(to.x, to.y);
      await mouse.up();
    },
  };
}

/** Further than the stick's rim. */
const PUSH = 60;
const pushes: Partial<Record<Action, Point>> = {
  forward: { x: 0, y: -PUSH },
  back: { x: 0, y: PUSH },
  left: { x: -PUSH, y: 0 },
  right: { x: PUSH, y: 0 },
};

export class Fingers implements Hands {
  readonly #down = new Map<string, Point & { id: number }>();
  #count = 0;

  constructor(
    readonly page: Page,
    readonly devtools: CDPSession,
  ) {}

  /** Puts a finger down, or moves it if it is down. */
  async touch(finger: string, point: Point): Promise<void> {
    const id = this.#down.get(finger)?.id;
    this.#down.set(finger, { ...point, id: id ?? this.#count++ % 16 });
    const type = id === undefined ? 'touchStart' : 'touchMove';
    await this.devtools.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: [...this.#down.values()],
    });
    // Moves reach the page with its next frame.
    if (type === 'touchMove') await this.page.evaluate('new Promise(requestAnimationFrame)');
  }

  async lift(finger: string): Promise<void> {
    const point = this.#down.get(finger);
    this.#down.delete(finger);
    if (point)
      await this.devtools.send('Input.dispatchTouchEvent', {
        type: 'touchEnd',
        touchPoints: [point],
      });
  }

  async set(action: Action, on: boolean): Promise<void> {
    const push = pushes[action];
    if (on || action === 'run') {
      const target = push ? '#stick' : `#touch-pad button:text-matches("${action}", "i")`;
      const box = await this.page.locator(target).boundingBox();
      if (!box) throw new Error(`${target} is not on the screen`);
      const { x, y } = push ?? { x: 0, y: 0 };
      await this.touch(action, { x: box.x + box.width / 2 + x, y: box.y + box.height / 2 + y });
    }
    if (!on || action === 'run') await this.lift(action);
  }

  press(target: Locator): Promise<void> {
    return target.tap();
  }

  pressAt({ x, y }: Point): Promise<void> {
    return this.page.touchscreen.tap(x, y);
  }

  async drag(from: Point, to: Point): Promise<void> {
    await this.touch('drag', from);
    await this.touch('drag', to);
    await this.lift('drag');
  }
}
