import type { Level } from './level.js';
import { createDroppedLevel, type Placement } from './levels/dropped-level.js';
import { listModelFiles } from './levels/files.js';
import { disposeModel, type Model } from './levels/model.js';
import { readModel } from './levels/read-model.js';
import type { Playground } from './playground.js';
import { showError, showMessage } from './ui/message.js';

const AS_SAVED: Placement = { scale: 1, up: 'y' };

/** The level that was opened from files last. It stays while the player is in the park. */
export class OwnLevel {
  /** By the file's name, so that a level that is saved and opened again keeps its own. */
  readonly #placements = new Map<string, Placement>();
  #open: { model: Model; level: Level } | null = null;
  #latestOpening = 0;

  constructor(readonly playground: Playground) {}

  get isOpen(): boolean {
    return this.#open !== null;
  }

  get placement(): Readonly<Placement> {
    return this.#placements.get(this.#open?.model.name ?? '') ?? AS_SAVED;
  }

  visit(): void {
    if (this.#open) this.playground.visit(this.#open.level.stations[0], this.#open.level);
  }

  #build(model: Model, placement: Placement): void {
    const level = createDroppedLevel(model, placement, this.playground.tuning);
    if (this.#open && this.#open.model !== model) disposeModel(this.#open.model);
    this.#open = { model, level };
    this.#placements.set(model.name, placement);
    this.visit();
  }

  /** If the level cannot be placed so, it throws and nothing has changed. */
  place(changes: Partial<Placement>): void {
    if (this.#open) this.#build(this.#open.model, { ...this.placement, ...changes });
  }

  /** Walks on the model among the files. If that fails, it says why and changes nothing. */
  async open(files: File[]): Promise<void> {
    const file = listModelFiles(files)[0] ?? files[0];
    if (!file) {
      showError('Could not open that', 'it holds no files');
      return;
    }
    const opening = ++this.#latestOpening;
    showMessage(`Opening ${file.name}…`);
    try {
      const model = await readModel(file, files);
      if (opening !== this.#latestOpening) return;
      this.#build(model, this.#placements.get(model.name) ?? AS_SAVED);
      showMessage('');
    } catch (error) {
      if (opening === this.#latestOpening) showError(`Could not open ${file.name}`, error);
    }
  }
}
