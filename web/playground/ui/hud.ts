// What the page says about the game: the station, events, readings and the overlays' legend.
import type { WorldEvent } from 'amble';
import { create, element, write } from './dom.js';

const EVENT_SECONDS = 3;
const MAX_EVENTS = 5;

function describeEvent({
  type,
  otherBody,
  otherCharacter,
  closingSpeed,
  height,
  mode,
}: WorldEvent): string {
  const other = (otherBody ?? otherCharacter)?.userData;
  const details = [
    typeof other === 'string' && other,
    mode,
    type === 'stepped' && `${height.toFixed(2)} m`,
    (type === 'landed' || type === 'knocked_back') && `${closingSpeed.toFixed(1)} m/s`,
  ];
  return [type.replaceAll('_', ' '), ...details.filter(Boolean)].join(' · ');
}

export interface Report {
  title: string;
  hint: string;
  readings: [name: string, value: string][];
  /** Colours are 0xRRGGBB. */
  legend: { text: string; colors: number[] }[];
  /** s on the simulation's clock. */
  time: number;
}

function createLegendItem({ text, colors }: Report['legend'][number]): HTMLElement {
  const swatch = create('span', '');
  for (const color of colors)
    swatch.appendChild(create('i', '')).style.background =
      `#${color.toString(16).padStart(6, '0')}`;
  const item = create('li', text);
  item.prepend(swatch);
  return item;
}

export class Hud {
  #events: { text: string; time: number; count: number }[] = [];
  #shown = '';

  addEvent(event: WorldEvent, time: number): void {
    const text = describeEvent(event);
    const latest = this.#events.at(-1);
    if (latest?.text === text) Object.assign(latest, { time, count: latest.count + 1 });
    else this.#events = [...this.#events, { text, time, count: 1 }].slice(-MAX_EVENTS);
  }

  clearEvents(): void {
    this.#events = [];
  }

  show({ title, hint, readings, legend, time }: Report): void {
    write('title', title);
    write('hint', hint);
    this.#events = this.#events.filter((event) => time - event.time < EVENT_SECONDS);
    const events = this.#events.map(({ text, count }) => (count > 1 ? `${text} × ${count}` : text));
    const content = JSON.stringify([events, readings, legend]);
    if (content === this.#shown) return;
    this.#shown = content;
    element('events', HTMLElement).replaceChildren(...events.map((text) => create('li', text)));
    element('legend', HTMLElement).replaceChildren(...legend.map(createLegendItem));
    element('readings', HTMLElement).replaceChildren(
      ...readings.flatMap(([name, value]) => [create('dt', name), create('dd', value)]),
    );
  }
}
