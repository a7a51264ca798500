// Every test runs twice: with keys and a mouse in a desktop's window, and by touch on a phone.
import assert from 'node:assert/strict';
import { after, afterEach, before, describe } from 'node:test';
import { testControls } from './playground/controls.js';
import { testLayout } from './playground/layout.js';
import { testLevels } from './playground/levels.js';
import { testPicture } from './playground/picture.js';
import { Session } from './playground/session.js';
import { testSettings } from './playground/settings.js';
import { testStations } from './playground/stations.js';

const devices = [
  { name: 'desktop', width: 1280, height: 720, touch: false },
  { name: 'phone', width: 390, height: 844, touch: true },
];

for (const device of devices) {
  void describe(device.name, () => {
    const session = new Session(device);
    before(() => session.open());
    after(() => session.close());
    afterEach(() => assert.deepEqual(session.problems.splice(0), []));
    for (const addTests of [
      testStations,
      testControls,
      testPicture,
      testSettings,
      testLevels,
      testLayout,
    ])
      addTests(session);
  });
}
