// All that decides how the player feels: the library's settings, and the speeds asked of it.
import {
  Character,
  type CharacterSettings,
  getPreset,
  listSettings,
  type Preset,
  presets,
  World,
} from 'amble';
import { MAX_MOVE_SPEED } from '../simulation/connection.js';
import type { Field, Value } from './field.js';

export interface Gait {
  /** m/s; default 4 */
  walk: number;
  /** m/s; default 8 */
  run: number;
  /** The share of its height that a crouch keeps; default 0.6 */
  crouch: number;
}

/**
 * It holds only the settings that `listSettings` names. The others, such as `manual`, belong to the
 * world that a character is in, and must not travel with it.
 */
export type Tuning = Gait &
  Pick<CharacterSettings, 'radius' | 'height'> &
  Partial<CharacterSettings>;

export type TuningField = Field<keyof Tuning>;

/** The share of its speed that a crouch keeps. */
export const CROUCH_PACE = 0.5;

const gaitFields: TuningField[] = [
  { name: 'walk', key: 'walk', defaultValue: 4, min: 0, max: MAX_MOVE_SPEED, unit: 'm/s' },
  { name: 'run', key: 'run', defaultValue: 8, min: 0, max: MAX_MOVE_SPEED, unit: 'm/s' },
  { name: 'crouch', key: 'crouch', defaultValue: 0.6, min: 0, max: 1, unit: 'of height' },
];

export function settingFields(): TuningField[] {
  return listSettings().map(({ cName, type, ...rest }) => ({
    ...rest,
    key: cName,
    whole: type === 'uint32',
  }));
}

export const tuningFields = (): TuningField[] => [...settingFields(), ...gaitFields];

export function defaultTuning(): Tuning {
  const entries = tuningFields().map(({ name, defaultValue }) => [name, defaultValue]);
  return Object.fromEntries(entries) as Tuning;
}

export function valueIn(tuning: Tuning, { name }: TuningField): Value {
  return tuning[name] as Value;
}

export function changedFields(tuning: Tuning, fields: TuningField[]): TuningField[] {
  return fields.filter(({ name, defaultValue }) => tuning[name] !== defaultValue);
}

/** The preset whose every value the tuning has, if there is one. */
export function presetOf(tuning: Tuning): Preset | undefined {
  const isInForce = ([name, value]: [string, unknown]): boolean =>
    tuning[name as keyof Tuning] === value;
  return presets.find((preset) => Object.entries(getPreset(preset)).every(isInForce));
}

/** The part that the library takes. */
export function settingsOf(tuning: Tuning): Partial<CharacterSettings> {
  return Object.fromEntries(settingFields().map(({ name }) => [name, tuning[name]]));
}

/** In metres. */
export function crouchHeight({ height, radius, crouch }: Tuning): number {
  return Math.max(height * crouch, 2 * radius);
}

/** Throws if the library would refuse it anywhere. */
export function checkTuning(tuning: Tuning): void {
  const world = new World();
  try {
    new Character(world, settingsOf(tuning));
  } finally {
    world.destroy();
  }
}
