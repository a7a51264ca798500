import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Session } from './session.js';

const PANELS = 'nav, header, footer, .opener, #message, #settings, aside, #touch-pad > *';

export function testLayout(s: Session): void {
  /** Panels that cover one another, leave the window, or are too narrow for what is in them. */
  const findClashes = () =>
    s.page.evaluate((selector) => {
      const panels = Array.from(document.querySelectorAll(selector))
        .filter((panel) => panel.checkVisibility())
        .map((panel) => ({
          name: panel.getAttribute('data-code') ?? `${panel.tagName}#${panel.id}`,
          box: panel.getBoundingClientRect(),
          spills: panel.scrollWidth > panel.clientWidth + 1,
        }));
      return panels.flatMap(({ name, box: a, spills }, i) => [
        ...(spills || a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight
          ? [`${name} does not fit`]
          : []),
        ...panels
          .slice(i + 1)
          .filter(
            ({ box: b }) =>
              a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
          )
          .map((other) => `${name} covers ${other.name}`),
      ]);
    }, PANELS);

  test('no panel covers another or leaves the window, from 360 pixels up', async () => {
    await s.visit('Small planet');
    await s.choose('Network view');
    await s.step(60);
    await s.hold('jump', 80);
    const sizes = s.device.touch
      ? [
          [360, 640],
          [390, 844],
          [740, 360],
          [1180, 820],
        ]
      : [
          [360, 640],
          [959, 600],
          [960, 520],
          [1280, 720],
        ];
    for (const [width = 0, height = 0] of sizes) {
      await s.page.setViewportSize({ width, height });
      await s.setField('mass (kg)', `${width} stone`);
      await s.shows('message', 'is not a number');
      assert.deepEqual(await findClashes(), [], `${width} wide, with the settings`);
      await s.setSheet('menu', true);
      assert.deepEqual(await findClashes(), [], `${width} wide, with the menu`);
      await s.setSheet('menu', false);
      assert.deepEqual(await findClashes(), [], `${width} wide`);
      assert.equal(await s.page.locator('#stick').isVisible(), s.device.touch);
    }
    await s.page.setViewportSize(s.device);
    await s.choose('Network view');
  });

  test('the controls are on the screen, and so is the way back from hidden panels', async () => {
    const help = await s.page.locator('main').innerText();
    const expected = s.device.touch
      ? [/Drag to look/, /pinch to zoom/]
      : [/\.\s*Run one tick/, /Drag\s*Q\s*E look/, /Wheel zoom/, /H\s*Hide panels/];
    for (const text of expected) assert.match(help, text);

    await s.choose('Hide panels');
    const left = (await s.page.locator('main').innerText()).replace(/.*not a number\./, '').trim();
    assert.match(left, s.device.touch ? /^Run\s+Crouch\s+Jump\s+Show panels$/ : /^H Show panels$/);
    await s.hands.press(s.page.locator('#show-panels'));
    assert.ok(await s.page.locator('header').isVisible());
  });
}
