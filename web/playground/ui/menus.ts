// What the keys and the buttons at the side do, apart from walking.
import type { Playground } from '../playground.js';
import { element } from './hud.js';

const STATION_KEYS = '1234567890YUIOP';

export function createMenus(playground: Playground): void {
  const stations = playground.park.stations.map((station, i) => ({
    code: `${i < 10 ? 'Digit' : 'Key'}${STATION_KEYS.charAt(i)}`,
    title: station.title,
    run: () => playground.visit(station),
    isOn: () => playground.simulation.station === station,
  }));
  playground.hud.addMenu('stations', stations);
  playground.hud.addMenu('actions', [
    {
      code: 'KeyN',
      title: 'Network view',
      run: () => playground.toggleNetwork(),
      isOn: () => playground.simulation.connection !== null,
    },
    {
      code: 'KeyL',
      title: 'Drop .glb or .obj',
      run: () => element('file', HTMLInputElement).click(),
      isOn: () => playground.isOnModel,
    },
    {
      code: 'KeyK',
      title: 'Pause',
      run() {
        playground.paused = !playground.paused;
        playground.redraw();
      },
      isOn: () => playground.paused,
    },
  ]);
}

export function pressShortcut(playground: Playground, code: string): void {
  if (code === 'KeyR' || code === 'PadY') playground.restart();
  if (code === 'KeyH') document.body.classList.toggle('bare');
  if (code === 'Period') playground.step();
  if (code === 'PadLB' || code === 'PadRB') {
    const { stations } = playground.park;
    const index = stations.indexOf(playground.simulation.station) + (code === 'PadRB' ? 1 : -1);
    playground.visit(stations.at(index % stations.length) ?? stations[0]);
  }
  playground.hud.press(code);
}
