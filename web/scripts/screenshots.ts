// Takes a picture of each station, or of those named, on a desktop and on a phone:
// npm run screenshots -- FOLDER [STATION...]
import { join } from 'node:path';
import { devices, openSite } from '../test/support/browser.js';

const [folder = 'screenshots', ...wanted] = process.argv.slice(2);
for (const { name, width, height, touch } of devices) {
  const { page, problems, close } = await openSite('paused', width, height, { touch });
  try {
    const all = await page.evaluate(() => window.playground.park.stations.map(({ id }) => id));
    for (const id of wanted.length > 0 ? wanted : all) {
      await page.evaluate((index) => {
        const station = window.playground.park.stations[index];
        if (!station) throw new Error('there is no such station');
        window.playground.visit(station);
        window.playground.step(175);
      }, all.indexOf(id));
      await page.screenshot({ path: join(folder, name, `${id}.png`) });
    }
  } finally {
    await close();
  }
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
