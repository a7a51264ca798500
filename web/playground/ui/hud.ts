// The page around the view. Everything is written as text, since names come from files.
import type { WorldEvent } from 'amble';

const EVENT_SECONDS = 3;
const MAX_EVENTS = 5;

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

function create(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function write(id: string, text: string): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

let messageTimer: number | undefined;

export function showMessage(text: string, kind: 'note' | 'error' = 'note'): void {
  const message = element('message', HTMLElement);
  write('message', text);
  message.hidden = !text;
  message.classList.toggle('error', kind === 'error');
  window.clearTimeout(messageTimer);
  messageTimer = window.setTimeout(() => (message.hidden = true), kind === 'error' ? 15_000 : 4000);
}

export function showError(context: string, error: unknown): void {
  showMessage(`${context}: ${error instanceof Error ? error.message : String(error)}.`, 'error');
}

function describeEvent({
  type,
  otherBody,
  otherCharacter,
  closingSpeed,
  height,
}: WorldEvent): string {
  const other = (otherBody ?? otherCharacter)?.userData;
  const details = [
    typeof other === 'string' && other,
    type === 'stepped' && `${height.toFixed(2)} m`,
    (type === 'landed' || type === 'knocked_back') && `${closingSpeed.toFixed(1)} m/s`,
  ];
  return [type.replaceAll('_', ' '), ...details.filter(Boolean)].join(' · ');
}

export interface MenuItem {
  /** The `code` of its key. */
  code: string;
  title: string;
  run: () => void;
  isOn: () => boolean;
}

export class Hud {
  readonly #buttons = new Map<MenuItem, HTMLElement>();
  #events: { text: string; time: number; count: number }[] = [];
  #shown = '';

  addMenu(id: string, items: MenuItem[]): void {
    for (const item of items) {
      const button = create('button', item.title);
      button.prepend(create('kbd', item.code.slice(-1)));
      button.addEventListener('click', item.run);
      element(id, HTMLElement).append(button);
      this.#buttons.set(item, button);
    }
  }

  /** Runs the menu's item for a key, if it has one. */
  press(code: string): void {
    for (const item of this.#buttons.keys()) if (item.code === code) item.run();
  }

  addEvent(event: WorldEvent, time: number): void {
    const text = describeEvent(event);
    const latest = this.#events.at(-1);
    if (latest?.text === text) Object.assign(latest, { time, count: latest.count + 1 });
    else this.#events = [...this.#events, { text, time, count: 1 }].slice(-MAX_EVENTS);
  }

  clearEvents(): void {
    this.#events = [];
  }

  show(
    { title, hint }: { title: string; hint: string },
    readings: [string, string][],
    time: number,
  ): void {
    write('title', title);
    write('hint', hint);
    for (const [item, button] of this.#buttons) {
      const pressed = String(item.isOn());
      if (button.getAttribute('aria-pressed') !== pressed)
        button.setAttribute('aria-pressed', pressed);
    }
    this.#events = this.#events.filter((event) => time - event.time < EVENT_SECONDS);
    const events = this.#events.map(({ text, count }) => (count > 1 ? `${text} × ${count}` : text));
    const content = JSON.stringify([events, readings]);
    if (content === this.#shown) return;
    this.#shown = content;
    element('events', HTMLElement).replaceChildren(...events.map((text) => create('li', text)));
    element('readings', HTMLElement).replaceChildren(
      ...readings.flatMap(([name, value]) => [create('dt', name), create('dd', value)]),
    );
  }
}
