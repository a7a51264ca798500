import { c, check } from './binding/core.js';
import { take } from './binding/scratch.js';
import * as abi from './generated/abi.js';
import { type CharacterSettings, listSettings } from './settings.js';

export const presets: readonly abi.Preset[] = abi.preset.words;

function defOf(preset: abi.Preset): abi.CharacterDef {
  return take(abi.characterDef, (at, size) => {
    c.amble_character_def_init(at, size);
    check(c.amble_character_def_apply_preset(at, abi.preset.toNumber(preset, 'preset')));
  });
}

/**
 * Settings that go well together, to spread into a character's options or to give to `configure`.
 * Every preset has the same keys, so one replaces another.
 */
export function getPreset(preset: abi.Preset): Partial<CharacterSettings> {
  const [wanted, all] = [defOf(preset), presets.map(defOf)];
  const varied = listSettings().filter(({ name }) => all.some((def) => def[name] !== wanted[name]));
  return Object.fromEntries(varied.map(({ name }) => [name, wanted[name]]));
}
