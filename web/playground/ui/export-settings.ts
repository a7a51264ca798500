// The settings that differ from their defaults, as text to paste elsewhere.
import { type CharacterSettings, listSettings, type SettingInfo } from 'amble';

function changed(settings: CharacterSettings): [SettingInfo, number | boolean | string][] {
  return listSettings()
    .map((info): [SettingInfo, number | boolean | string] => [
      info,
      settings[info.name] as number | boolean | string,
    ])
    .filter(([info, value]) => value !== info.defaultValue);
}

export function settingsAsC(settings: CharacterSettings): string {
  const lines = changed(settings).map(([{ cName, unit }, value]) => {
    const literal = typeof value === 'string' ? `AMBLE_FACE_${value.toUpperCase()}` : Number(value);
    return `def.${cName} = ${literal};${unit && ` /* ${unit} */`}`;
  });
  return [
    'amble_character_def def;',
    'amble_character_def_init(&def, sizeof def);',
    ...lines,
    '',
  ].join('\n');
}

/** A whole scene for `amble run`, in which the character walks and jumps on a floor. */
export function settingsAsScene(settings: CharacterSettings, walkSpeed: number): string {
  const fields = changed(settings).map(([{ cName }, value]): [string, unknown] => [cName, value]);
  const input = [
    { at: 0, move: [walkSpeed, 0, 0] },
    { at: 1, jump: true },
  ];
  const scene = {
    seconds: 3,
    bodies: [{ name: 'floor', box: [200, 1, 200], position: [0, -0.5, 0] }],
    characters: [{ name: 'hero', position: [0, 0, 0], ...Object.fromEntries(fields), input }],
  };
  const flatten = (list: string): string => list.replace(/\s+/g, '').replaceAll(',', ', ');
  return `${JSON.stringify(scene, null, 2).replace(/\[[^[\]{}]*\]/g, flatten)}\n`;
}
