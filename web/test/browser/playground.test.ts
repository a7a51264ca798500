// Every test runs twice: with keys and a mouse in a desktop's window, and by touch on a phone.
import assert from 'node:assert/strict';
import { after, afterEach, before, describe } from 'node:test';
import { devices } from '../support/browser.js';
import { testControls } from './playground/controls.js';
import { testLayout } from './playground/layout.js';
import { testLevels } from './playground/levels.js';
import { testModes } from './playground/modes.js';
import { testPicture } from './playground/picture.js';
import { Session } from './playground/session.js';
import { testSettings } from './playground/settings.js';
import { testShapes } from './playground/shapes.js';
import { testStations } from './playground/stations.js';
import { testThrows } from './playground/throws.js';

for (const device of devices) {
  void describe(device.name, () => {
    const session = new Session(device);
    before(() => session.open());
    after(() => session.close());
    afterEach(() => assert.deepEqual(session.problems.splice(0), []));
    for (const addTests of [
      testStations,
      testModes,
      testShapes,
      testThrows,
      testControls,
      testPicture,
      testSettings,
      testLevels,
      testLayout,
    ])
      addTests(session);
  });
}
