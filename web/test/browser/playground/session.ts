// The game is paused and stepped by ticks while real keys or fingers are held, so the speed of the
// machine changes no result.
import assert from 'node:assert/strict';
import type { Vec3 } from 'amble';
import type { CDPSession, Locator, Page } from 'playwright-core';
import { type OpenSite, openSite } from '../../support/browser.js';
import { type Action, Fingers, type Hands, keyboardAndMouse } from './hands.js';

export const QUERY = 'paused&quality=low';

export interface Device {
  width: number;
  height: number;
  touch: boolean;
}

export function last<T>(path: T[]): T {
  return path.at(-1) ?? assert.fail('no ticks');
}

/** One page of the playground, used as a person would use it on that device. */
export class Session {
  page!: Page;
  hands!: Hands;
  devtools!: CDPSession;
  problems: string[] = [];
  load!: OpenSite['load'];
  close: OpenSite['close'] = () => Promise.resolve();

  constructor(readonly device: Device) {}

  async open(): Promise<void> {
    const { width, height, touch } = this.device;
    // The processor does the drawing, so few pixels are drawn. The layout is the same.
    Object.assign(this, await openSite(QUERY, width, height, { touch, pixelRatio: 0.25 }));
    this.devtools = await this.page.context().newCDPSession(this.page);
    this.hands = touch ? new Fingers(this.page, this.devtools) : keyboardAndMouse(this.page);
  }

  /** Runs ticks, and gives the player after each, placed from the middle of its station. */
  async step(ticks: number) {
    const sample = (count: number) => {
      const { playground } = window;
      return Array.from({ length: count }, () => {
        playground.step();
        const { player, station, stage, ticks: tick } = playground.simulation;
        const { position, velocity, ground, up, height, crushed, mode, facing } = player.getState();
        return {
          ...{ tick, velocity, ground, up, height, crushed, mode, facing },
          x: position.x - station.center.x,
          y: position.y,
          z: position.z - station.center.z,
          on: player.getGround().body?.userData,
          events: stage.world.getEvents(player).map(({ type }) => type),
          eye: playground.camera.position.clone().sub(station.center).toArray(),
          eyeUp: playground.camera.up.y,
        };
      });
    };
    // As text, which Playwright hands over many times faster than objects.
    const text = await this.page.evaluate<string>(`JSON.stringify((${String(sample)})(${ticks}))`);
    return JSON.parse(text) as ReturnType<typeof sample>;
  }

  async holding<T>(actions: Action[], meanwhile: () => Promise<T>): Promise<T> {
    for (const action of actions) await this.hands.set(action, true);
    try {
      return await meanwhile();
    } finally {
      for (const action of actions) await this.hands.set(action, false);
    }
  }

  hold(actions: Action | Action[], ticks: number) {
    return this.holding([actions].flat(), () => this.step(ticks));
  }

  /** Puts the player at a place that is given from the middle of its station. */
  teleport(place: Vec3): Promise<void> {
    return this.page.evaluate((at) => {
      const { player, station } = window.playground.simulation;
      player.teleport(station.center.clone().add(at));
    }, place);
  }

  /** Opens or closes a sheet, in a window so small that there are sheets. */
  async setSheet(sheet: 'menu' | 'settings', open: boolean): Promise<void> {
    const opener = this.page.locator(`#open-${sheet}[aria-expanded="${String(!open)}"]`);
    if (await opener.isVisible()) await this.hands.press(opener);
  }

  /** Runs an item of the menu: by touch, or by the key that it shows. */
  async choose(title: string): Promise<void> {
    const button = this.page.locator(`nav button:text-is("${title}")`);
    if (!this.device.touch)
      return this.page.keyboard.press((await button.locator('kbd').innerText()).toLowerCase());
    await this.setSheet('menu', true);
    await this.hands.press(button);
  }

  /** Starts at a station, with the camera turned to look along -Z. */
  async visit(title: string): Promise<void> {
    await this.choose(title);
    await this.page.evaluate(() => {
      const { camera, simulation } = window.playground;
      camera.turn(simulation.station.view.yaw, 0);
    });
  }

  async shows(id: string, text: string): Promise<void> {
    const target = this.page.locator(`#${id}`);
    await target
      .filter({ hasText: text })
      .waitFor({ timeout: 60_000 })
      .catch(async () => assert.fail(`#${id} has "${await target.innerText()}", not "${text}"`));
  }

  /** A row of the settings, with its folder opened. */
  async row(label: string): Promise<Locator> {
    await this.setSheet('settings', true);
    const has = this.page.locator(`.lil-name:text-is("${label}")`);
    const closed = this.page.locator('.lil-closed', { has }).locator('> .lil-title');
    if (await closed.count()) await this.hands.press(closed);
    return this.page.locator('.lil-controller', { has });
  }

  /** Types into a field key by key and confirms, or picks from a list. Gives what it then shows. */
  async setField(label: string, text: string): Promise<string> {
    const row = await this.row(label);
    if (await row.locator('select').count()) {
      await row.locator('select').selectOption({ label: text });
      return row.locator('select').inputValue();
    }
    const field = row.locator('input[type=text]');
    await field.selectText();
    await this.page.keyboard.type(`${text}\n`);
    return field.inputValue();
  }

  async pressButton(label: string): Promise<void> {
    await this.hands.press((await this.row(label)).locator('button'));
  }

  async copied(as: string): Promise<string> {
    await this.pressButton(`Copy as ${as}`);
    await this.shows('message', `as ${as}.`);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
