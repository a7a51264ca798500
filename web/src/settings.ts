import type { Enumeration } from './binding/codec.js';
import { c, readString, view } from './binding/core.js';
import { camelCase } from './binding/names.js';
import * as abi from './generated/abi.js';
import type { HookName } from './hooks.js';

type Other = HookName | 'filter' | 'context' | 'position' | 'up' | 'facing' | 'key';

/** The fields of `amble_character_def` that can change at any time. */
export type CharacterSettings = Omit<abi.CharacterDef, Other>;

export interface SettingInfo extends Pick<abi.Setting, 'min' | 'max'> {
  name: keyof CharacterSettings;
  /** Its name in C and in scene files. */
  cName: string;
  /** Empty if it has none. */
  unit: string;
  type: abi.SettingType;
  defaultValue: number | boolean | Word;
  /** What it can be, if its values are words. */
  words?: Word[];
}

type Word = Extract<CharacterSettings[keyof CharacterSettings], string>;

const wordSettings: Partial<
  Record<keyof CharacterSettings, Pick<Enumeration<Word>, 'toWord' | 'words'>>
> = {
  faceMode: abi.faceMode,
  shape: abi.characterShape,
  resizeAnchor: abi.resizeAnchor,
};

/** Every number and switch of a character, with its range, unit and default, for editors. */
export function listSettings(): SettingInfo[] {
  const list: SettingInfo[] = [];
  for (let at; (at = c.amble_character_def_setting(list.length, abi.characterDef.size));) {
    const { min, max, type, name, unit, defaultValue } = abi.setting.read(view(), at);
    const cName = readString(name);
    const info: SettingInfo = {
      name: camelCase(cName) as keyof CharacterSettings,
      cName,
      unit: readString(unit),
      type,
      min,
      max,
      defaultValue: type === 'bool' ? defaultValue !== 0 : defaultValue,
    };
    const enumeration = wordSettings[info.name];
    if (enumeration) {
      info.defaultValue = enumeration.toWord(defaultValue);
      info.words = [...enumeration.words];
    }
    list.push(info);
  }
  return list;
}

export function pickSettings(def: abi.CharacterDef): CharacterSettings {
  const names = [
    ...listSettings().map(({ name }) => name),
    'manual',
    'centerOffset',
    'planeNormal',
    'layers',
    'mask',
  ] as const;
  return Object.fromEntries(names.map((name) => [name, def[name]])) as CharacterSettings;
}
