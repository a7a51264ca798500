// What the keys and the buttons at the side do, apart from walking.
import type { OwnLevel } from '../own-level.js';
import type { Playground } from '../playground.js';
import { create, element } from '../ui/dom.js';
import { openSheet } from './sheets.js';

const STATION_KEYS = '1234567890YUIOPTFGJVB';

interface MenuItem {
  /** What is printed on its key. */
  key: string;
  title: string;
  run: () => void;
  /** Default: it is no switch. */
  isOn?: () => boolean;
  /** Default: always. */
  isOffered?: () => boolean;
}

function codeOf(key: string): string {
  return key === '.' ? 'Period' : `${/\d/.test(key) ? 'Digit' : 'Key'}${key}`;
}

function togglePanels(): void {
  document.body.classList.toggle('bare');
}

function listStations(playground: Playground, ownLevel: OwnLevel): MenuItem[] {
  return [
    ...playground.park.stations.map((station, i) => ({
      key: STATION_KEYS.charAt(i),
      title: station.title,
      run: () => playground.visit(station),
      isOn: () => playground.simulation.station === station,
    })),
    {
      key: 'M',
      title: 'Your level',
      run: () => ownLevel.visit(),
      isOn: () => !playground.isInPark,
      isOffered: () => ownLevel.isOpen,
    },
  ];
}

function listActions(playground: Playground): MenuItem[] {
  return [
    { key: 'R', title: 'Restart', run: () => playground.restart() },
    {
      key: 'N',
      title: 'Network view',
      run: () => playground.toggleNetwork(),
      isOn: () => playground.simulation.connection !== null,
    },
    { key: 'L', title: 'Open .glb or .obj', run: () => element('file', HTMLElement).click() },
    {
      key: 'K',
      title: 'Pause',
      run: () => (playground.paused = !playground.paused),
      isOn: () => playground.paused,
    },
    {
      key: '.',
      title: 'Run one tick',
      run() {
        playground.paused = true;
        playground.step();
      },
    },
    { key: 'H', title: 'Hide panels', run: togglePanels },
  ];
}

function addItem(playground: Playground, list: HTMLElement, item: MenuItem): void {
  const { key, title, run, isOn, isOffered } = item;
  const button = list.appendChild(create('button', title));
  button.prepend(create('kbd', key));
  button.addEventListener('click', () => {
    openSheet(null);
    run();
  });
  playground.shortcuts.set(codeOf(key), run);
  playground.watch(() => {
    if (isOn) button.setAttribute('aria-pressed', String(isOn()));
    button.hidden = isOffered?.() === false;
  });
}

export function createMenu(playground: Playground, ownLevel: OwnLevel): void {
  for (const item of listStations(playground, ownLevel))
    addItem(playground, element('stations', HTMLElement), item);
  for (const item of listActions(playground))
    addItem(playground, element('actions', HTMLElement), item);
  element('show-panels', HTMLElement).addEventListener('click', togglePanels);

  const visitNeighbour = (offset: number): void => {
    const { stations } = playground.park;
    const index = stations.indexOf(playground.simulation.station) + offset;
    playground.visit(stations.at(index % stations.length) ?? stations[0]);
  };
  playground.shortcuts
    .set('PadY', () => playground.restart())
    .set('PadLB', () => visitNeighbour(-1))
    .set('PadRB', () => visitNeighbour(1));
}
