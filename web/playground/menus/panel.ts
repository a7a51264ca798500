// The settings panel. It keeps no values: it shows those in force, and asks for changes.
import { getPreset, type Preset, presets } from 'amble';
import GUI from 'lil-gui';
import type { OwnLevel } from '../own-level.js';
import type { Playground } from '../playground.js';
import { tuningAsC, tuningAsScene } from '../tuning/export.js';
import type { Value } from '../tuning/field.js';
import {
  presetOf,
  type Tuning,
  type TuningField,
  tuningFields,
  valueIn,
} from '../tuning/tuning.js';
import { element } from '../ui/dom.js';
import { attempt, showMessage } from '../ui/message.js';
import { type NumberBinding, NumberController } from './number-controller.js';

/** The library lists its settings in order; each of these begins a folder. */
const folderStarts: Partial<Record<keyof Tuning, string>> = {
  radius: 'Capsule',
  stepHeight: 'Ground',
  mass: 'Mass and gravity',
  groundResponse: 'Walking and jumping',
  slideUphill: 'Switches',
  airBraking: 'Air and water',
  shape: 'Shape and grip',
  walk: 'Input',
};

function addNumber(folder: GUI, binding: NumberBinding): void {
  const unit = binding.range.unit.replace('degrees', '°').replace('^2', '²');
  new NumberController(folder, binding).name(binding.title + (unit && ` (${unit})`));
}

/** A switch, or a list if there are options. */
function addChoice<T extends Value>(
  folder: GUI,
  title: string,
  { get, set }: { get: () => T; set: (value: T) => void },
  options?: T[] | Record<string, T>,
): void {
  const proxy = {
    get value(): T {
      return get();
    },
    set value(value: T) {
      attempt(`Could not set ${title}`, () => set(value));
    },
  };
  folder.add(proxy, 'value', options).name(title);
}

function addTuningField(folder: GUI, playground: Playground, field: TuningField): void {
  const { name, key, defaultValue, max, words } = field;
  const title = key.replaceAll('_', ' ');
  const get = (): Value => valueIn(playground.tuning, field);
  const set = (value: Value): void => playground.tune({ [name]: value });
  if (typeof defaultValue !== 'number') {
    addChoice(folder, title, { get, set }, words);
    return;
  }
  // The library allows far more than a slider can resolve.
  const isUsual = defaultValue !== 0 && (defaultValue < max || max <= 10);
  const sliderTop = Math.min(max, isUsual ? 5 * Math.abs(defaultValue) : 10);
  addNumber(folder, { title, range: field, sliderTop, get: () => Number(get()), set });
}

function addPresets(gui: GUI, playground: Playground): void {
  const get = (): Preset | 'your own' => presetOf(playground.tuning) ?? 'your own';
  const set = (preset: ReturnType<typeof get>): void =>
    playground.tune(preset === 'your own' ? {} : getPreset(preset));
  addChoice(gui, 'preset', { get, set }, [...presets, 'your own']);
}

function addTuning(gui: GUI, playground: Playground): void {
  let folder = gui;
  for (const field of tuningFields()) {
    const title = folderStarts[field.name];
    if (title) folder = gui.addFolder(title);
    addTuningField(folder, playground, field);
  }
}

function addNetwork(folder: GUI, playground: Playground): void {
  addChoice(
    folder,
    'mode',
    { get: () => playground.network.mode, set: (mode) => playground.configureNetwork({ mode }) },
    { predict: 'predict', 'follow client': 'follow_client', 'follow server': 'follow_server' },
  );
  const conditions = [
    ['roundTrip', 'round trip', 'ms', 600, 5000],
    ['jitter', 'jitter', 'ms', 100, 5000],
    ['loss', 'loss', '%', 50, 100],
  ] as const;
  for (const [name, title, unit, sliderTop, max] of conditions) {
    addNumber(folder, {
      title,
      range: { min: 0, max, unit },
      sliderTop,
      get: () => playground.network[name],
      set: (value) => playground.configureNetwork({ [name]: value }),
    });
  }
}

function addPlacement(folder: GUI, ownLevel: OwnLevel): void {
  addNumber(folder, {
    title: 'scale',
    range: { min: 1e-9, max: 1e9, unit: 'm a unit' },
    get: () => ownLevel.placement.scale,
    set: (scale) => ownLevel.place({ scale }),
  });
  addChoice(
    folder,
    'up axis',
    { get: () => ownLevel.placement.up, set: (up) => ownLevel.place({ up }) },
    { Y: 'y', Z: 'z' },
  );
}

function addOverlays(folder: GUI, playground: Playground): void {
  const { overlays } = playground;
  for (const name of Object.keys(overlays) as (keyof typeof overlays)[])
    folder.add(overlays, name).name(name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`));
  folder.onChange(() => playground.redraw());
}

async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showMessage(`Copied the settings as ${what}.`);
  } catch {
    // Without a secure origin or permission there is no clipboard.
    window.prompt(`The settings as ${what}:`, text);
  }
}

function addButtons(gui: GUI, playground: Playground): void {
  const buttons = {
    'Copy as a link': () => void copy(playground.link, 'a link'),
    'Copy as C': () => void copy(tuningAsC(playground.tuning), 'C'),
    'Copy as scene JSON': () => void copy(tuningAsScene(playground.tuning), 'scene JSON'),
    'Back to defaults': () => attempt('Could not reset', () => playground.resetTuning()),
  };
  for (const name of Object.keys(buttons) as (keyof typeof buttons)[]) gui.add(buttons, name);
}

export function createPanel(playground: Playground, ownLevel: OwnLevel): void {
  const container = element('settings', HTMLElement);
  const gui = new GUI({ container, title: 'Settings', closeFolders: true });
  const [network, level] = [gui.addFolder('Network').open(), gui.addFolder('Your level').open()];
  addNetwork(network, playground);
  addPlacement(level, ownLevel);
  addPresets(gui, playground);
  addTuning(gui, playground);
  addOverlays(gui.addFolder('Overlays'), playground);
  addButtons(gui, playground);
  // A list that kept the focus would take the keys for walking.
  container.addEventListener('change', ({ target }) => {
    if (target instanceof HTMLSelectElement) target.blur();
  });
  playground.watch(() => {
    network.show(playground.simulation.connection !== null);
    level.show(!playground.isInPark);
    for (const controller of gui.controllersRecursive()) controller.updateDisplay();
  });
}
