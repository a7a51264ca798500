import { type CharacterSettings, listSettings, type SettingInfo } from 'amble';
import GUI, { type Controller } from 'lil-gui';
import type { Playground } from '../playground.js';
import { MAX_MOVE_SPEED } from '../simulation/connection.js';
import { settingsAsC, settingsAsScene } from './export-settings.js';
import { showError, showMessage } from './hud.js';

/** The library lists its settings in order; each of these begins a folder. */
const folderStarts: Partial<Record<keyof CharacterSettings, string>> = {
  radius: 'Capsule',
  stepHeight: 'Ground',
  mass: 'Mass and gravity',
  groundResponse: 'Walking and jumping',
  slideUphill: 'Switches',
};

function addSetting(folder: GUI, settings: CharacterSettings, info: SettingInfo): Controller {
  const { name, type, defaultValue, min, max } = info;
  if (name === 'faceMode') return folder.add(settings, name, ['motion', 'look', 'neither']);
  if (typeof defaultValue !== 'number') return folder.add(settings, name);
  // The library allows far more than a slider can resolve.
  const top = Math.min(max, 5 * defaultValue || 1);
  const step = type === 'uint32' ? 1 : 10 ** Math.floor(Math.log10(top / 100));
  return folder
    .add(settings, name, Math.max(min, -top), top, step)
    .decimals(Math.max(0, -Math.round(Math.log10(step))));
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

/** The settings panel. */
export class Panel {
  readonly #gui = new GUI({ title: 'Settings', closeFolders: true });
  readonly #network: GUI;
  readonly #level: GUI;

  constructor(readonly playground: Playground) {
    this.#network = this.#addNetwork();
    this.#level = this.#addLevel();
    this.#addCharacter();
    this.#addInput();
    const overlays = this.#gui.addFolder('Overlays');
    for (const name of Object.keys(playground.overlays) as (keyof Playground['overlays'])[]) {
      overlays
        .add(playground.overlays, name)
        .name(name.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`));
    }
    this.#addButtons();
    this.#gui.onChange(() => playground.redraw());
    // A list that kept the focus would take the keys for walking.
    this.#gui.domElement.addEventListener('change', ({ target }) => {
      if (target instanceof HTMLSelectElement) target.blur();
    });
    if (innerWidth < 900) this.#gui.close();
  }

  #addNetwork(): GUI {
    const { network } = this.playground;
    const folder = this.#gui.addFolder('Network').open();
    folder.add(network, 'mode', {
      predict: 'predict',
      'follow client': 'follow_client',
      'follow server': 'follow_server',
    });
    folder.add(network, 'roundTrip', 0, 600, 10).name('round trip (ms)');
    folder.add(network, 'jitter', 0, 100, 1).name('jitter (ms)');
    folder.add(network, 'loss', 0, 50, 1).name('loss (%)');
    return folder.onChange(() => this.playground.simulation.connection?.configure(network));
  }

  #addLevel(): GUI {
    const { placement } = this.playground;
    const folder = this.#gui.addFolder('Your level').open();
    folder.add(placement, 'scale').name('scale (m a unit)');
    folder.add(placement, 'up', { Y: 'y', Z: 'z' }).name('up axis');
    return folder.onFinishChange(() => this.playground.placeModel());
  }

  #addCharacter(): void {
    let folder = this.#gui;
    for (const info of listSettings()) {
      const title = folderStarts[info.name];
      if (title) folder = this.#gui.addFolder(title);
      addSetting(folder, this.playground.settings, info)
        .name(
          info.cName.replaceAll('_', ' ') +
            (info.unit && ` (${info.unit.replace('degrees', '°').replace('^2', '²')})`),
        )
        .onChange(() => this.#apply(info.cName));
    }
  }

  /** A value that the library refuses goes back to the one in force. */
  #apply(what: string): void {
    const { simulation, settings } = this.playground;
    const before = simulation.player.getSettings();
    try {
      simulation.configure(settings);
    } catch (error) {
      showError(`Could not set ${what}`, error);
      simulation.player.configure(Object.assign(settings, before));
    }
    this.refresh();
  }

  #addInput(): void {
    const { gait } = this.playground;
    const folder = this.#gui.addFolder('Input');
    folder.add(gait, 'walk', 0.5, MAX_MOVE_SPEED, 0.5).name('walk (m/s)');
    folder.add(gait, 'run', 0.5, MAX_MOVE_SPEED, 0.5).name('run (m/s)');
    folder.add(gait, 'crouch', 0.3, 1, 0.05).name('crouch (of height)');
  }

  #addButtons(): void {
    const { settings, gait } = this.playground;
    const buttons = {
      'Copy as C': () => void copy(settingsAsC(settings), 'C'),
      'Copy as scene JSON': () => void copy(settingsAsScene(settings, gait.walk), 'scene JSON'),
      'Back to defaults': () => {
        Object.assign(
          settings,
          Object.fromEntries(listSettings().map(({ name, defaultValue }) => [name, defaultValue])),
        );
        this.#apply('the defaults');
      },
    };
    for (const name of Object.keys(buttons) as (keyof typeof buttons)[])
      this.#gui.add(buttons, name);
  }

  refresh(): void {
    this.#network.show(this.playground.simulation.connection !== null);
    this.#level.show(this.playground.isOnModel);
    for (const controller of this.#gui.controllersRecursive()) controller.updateDisplay();
  }
}
