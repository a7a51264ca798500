import { type CharacterChanges, listSettings, type SettingInfo } from 'amble';
import type { Station } from '../level.js';

/** The settings that a station has its own value for, and that the player has left at the default. */
export function listLent({ lends = {} }: Station, settings: CharacterChanges): SettingInfo[] {
  return listSettings().filter(
    ({ name, defaultValue }) => name in lends && settings[name] === defaultValue,
  );
}

export function withLent(station: Station, settings: CharacterChanges): CharacterChanges {
  const lent = listLent(station, settings).map(({ name }) => [name, station.lends?.[name]]);
  return { ...settings, ...(Object.fromEntries(lent) as CharacterChanges) };
}
