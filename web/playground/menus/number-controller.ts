import type GUI from 'lil-gui';
import { Controller } from 'lil-gui';
import { parseNumber, type Range } from '../tuning/field.js';
import { attempt } from '../ui/message.js';

export interface NumberBinding {
  /** What it is called, without its unit. */
  title: string;
  range: Range;
  /** Where the slider ends, which may be short of the range's end. Default: no slider. */
  sliderTop?: number;
  get: () => number;
  /** Throws to refuse, and has then changed nothing. */
  set: (value: number) => void;
}

/** The field is too narrow for a row of zeros, which cut short would read as another number. */
function format(value: number): string {
  return value >= 1e6 && value % 1e5 === 0 ? value.toExponential().replace('+', '') : String(value);
}

function createSlider({ min, whole }: Range, top: number): HTMLInputElement {
  const step = whole ? 1 : Number(`1e${Math.floor(Math.log10(top / 100))}`);
  // A slider counts its steps from its low end, which must therefore be a round number.
  const bottom = (Math.ceil(Math.max(min, -top) / step) * step).toPrecision(12);
  const slider = document.createElement('input');
  // With the focus, it would take the keys for walking.
  slider.addEventListener('pointerup', () => slider.blur());
  return Object.assign(slider, { type: 'range', min: bottom, max: top, step });
}

/**
 * A number in the panel. lil-gui's own takes each keystroke as a value, and rounds and clamps it to
 * the slider. This one takes what was typed when it is finished, whole or not at all.
 */
export class NumberController extends Controller {
  readonly #text = Object.assign(document.createElement('input'), { type: 'text' });
  readonly #slider: HTMLInputElement | undefined;

  constructor(
    folder: GUI,
    readonly binding: NumberBinding,
  ) {
    super(folder, binding, 'get', 'lil-number');
    const { range, sliderTop } = binding;
    if (sliderTop) this.#slider = this.#add(createSlider(range, sliderTop), 'input');
    this.domElement.classList.toggle('lil-has-slider', Boolean(sliderTop));

    // A phone's keypad for decimals may have no minus.
    if (range.min >= 0) this.#text.inputMode = 'decimal';
    this.#add(this.#text, 'change').addEventListener('keydown', ({ key }) => {
      if (key === 'Escape') this.#text.value = format(binding.get());
      if (key === 'Escape' || key === 'Enter') this.#text.blur();
    });
    this.updateDisplay();
  }

  #add(input: HTMLInputElement, finished: 'input' | 'change'): HTMLInputElement {
    const { title, range, get, set } = this.binding;
    input.setAttribute('aria-labelledby', this.$name.id);
    input.addEventListener(finished, () => {
      attempt(`Could not set ${title}`, () => set(parseNumber(input.value, range)));
      this.#text.value = format(get());
      this.updateDisplay();
    });
    return this.$widget.appendChild(input);
  }

  override updateDisplay(): this {
    const value = format(this.binding.get());
    if (this.#slider) this.#slider.value = value;
    if (document.activeElement !== this.#text) this.#text.value = value;
    return this;
  }
}
