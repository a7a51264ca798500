// The tuning as text to paste elsewhere. Settings that have their defaults are left out.
import { changedFields, CROUCH_PACE, crouchHeight, settingFields, type Tuning } from './tuning.js';

/** Drops the noise of a product, such as that in 1.0799999999999998. */
const tidy = (value: number): number => Number(value.toPrecision(15));

/** What comes before a word in its C enumerator. */
const prefixes: Partial<Record<keyof Tuning, string>> = {
  faceMode: 'AMBLE_FACE_',
  shape: 'AMBLE_CHARACTER_',
  resizeAnchor: 'AMBLE_ANCHOR_',
};

export function tuningAsC(tuning: Tuning): string {
  const lines = changedFields(tuning, settingFields()).map(({ name, key, unit }) => {
    const value = tuning[name];
    const literal =
      typeof value === 'string' ? (prefixes[name] ?? '') + value.toUpperCase() : Number(value);
    return `def.${key} = ${literal};${unit && ` /* ${unit} */`}`;
  });
  return [
    'amble_character_def def;',
    'amble_character_def_init(&def, sizeof def);',
    ...lines,
    '',
    '/* For amble_command: the length of move, and height. */',
    `const double walk_speed = ${tuning.walk}; /* m/s */`,
    `const double run_speed = ${tuning.run}; /* m/s */`,
    `const double crouch_height = ${tidy(crouchHeight(tuning))}; /* m */`,
    '',
  ].join('\n');
}

/** A whole scene for `amble run`, in which the character walks, jumps, runs and crouches. */
export function tuningAsScene(tuning: Tuning): string {
  const fields = changedFields(tuning, settingFields()).map(({ key, name }): [string, unknown] => [
    key,
    tuning[name],
  ]);
  const input = [
    { at: 0, move: [tuning.walk, 0, 0] },
    { at: 1, jump: true },
    { at: 3, move: [tuning.run, 0, 0] },
    { at: 4, move: [tuning.walk * CROUCH_PACE, 0, 0], height: tidy(crouchHeight(tuning)) },
  ];
  const scene = {
    seconds: 5,
    bodies: [{ name: 'floor', box: [200, 1, 200], position: [0, -0.5, 0] }],
    characters: [{ name: 'hero', position: [0, 0, 0], ...Object.fromEntries(fields), input }],
  };
  const flatten = (list: string): string => list.replace(/\s+/g, '').replaceAll(',', ', ');
  return `${JSON.stringify(scene, null, 2).replace(/\[[^[\]{}]*\]/g, flatten)}\n`;
}
