import RAPIER from '@dimforge/rapier3d-compat';
import { init } from 'amble';
import { Playground } from './playground.js';
import { element, showError } from './ui/hud.js';

declare global {
  interface Window {
    /** For the console, and for tests. */
    playground: Playground;
  }
}

function acceptFiles(playground: Playground): void {
  const picker = element('file', HTMLInputElement);
  picker.addEventListener('change', () => {
    void playground.open(Array.from(picker.files ?? []));
    picker.value = '';
  });
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') void playground.open(Array.from(event.dataTransfer?.files ?? []));
    });
  }
}

async function start(): Promise<void> {
  await Promise.all([init(), RAPIER.init()]);
  const query = new URLSearchParams(location.search);
  const playground = new Playground(query.get('quality') === 'low' ? 'low' : 'high');
  const { stations } = playground.park;
  playground.paused = query.has('paused');
  playground.visit(stations.find(({ id }) => id === query.get('station')) ?? stations[0]);
  acceptFiles(playground);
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
