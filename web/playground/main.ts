import RAPIER from '@dimforge/rapier3d-compat';
import { init } from 'amble';
import { fromEvent } from 'file-selector';
import { createMenu } from './menus/menu.js';
import { createPanel } from './menus/panel.js';
import { createSheets } from './menus/sheets.js';
import { OwnLevel } from './own-level.js';
import { Playground } from './playground.js';
import { addressWriter, readTuning } from './tuning/address.js';
import { element } from './ui/dom.js';
import { showError } from './ui/message.js';

declare global {
  interface Window {
    /** For the console, and for tests. */
    playground: Playground;
  }
}

function acceptFiles(ownLevel: OwnLevel): void {
  const picker = element('file', HTMLInputElement);
  picker.addEventListener('change', () => {
    if (picker.files?.length) void ownLevel.open(Array.from(picker.files));
    picker.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
    });
  }
  addEventListener('drop', (event) => {
    fromEvent(event).then(
      (items) => ownLevel.open(items.filter((item) => item instanceof File)),
      (error: unknown) => showError('Could not read what was dropped', error),
    );
  });
}

function openAddress(query: URLSearchParams): Playground {
  const { tuning, refusals } = readTuning(query);
  const playground = new Playground(query.get('quality') === 'low' ? 'low' : 'high', tuning);
  const { stations } = playground.park;
  const wanted = query.get('station');
  const station = stations.find(({ id }) => id === wanted);
  if (wanted !== null && !station) refusals.push(`station (there is none called "${wanted}")`);
  if (refusals.length > 0) showError('Left out of the link', refusals.join(', '));
  playground.paused = query.has('paused');
  playground.visit(station ?? stations[0]);
  return playground;
}

async function start(): Promise<void> {
  await Promise.all([init(), RAPIER.init()]);
  const playground = openAddress(new URLSearchParams(location.search));
  const ownLevel = new OwnLevel(playground);
  createSheets();
  createMenu(playground, ownLevel);
  createPanel(playground, ownLevel);
  acceptFiles(ownLevel);
  playground.watch(addressWriter(() => playground.link));
  addEventListener('resize', () => playground.redraw());
  window.playground = playground;

  let before: number | undefined;
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    playground.frame((now - (before ?? now)) / 1000);
    before = now;
  });
}

start().catch((error: unknown) => {
  element('title', HTMLElement).textContent = 'The playground needs WebGL 2 and WebAssembly SIMD';
  showError('Could not start', error);
  console.error(error);
});
