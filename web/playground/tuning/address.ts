// The station and the tuning in the page's address, so that they outlast a reload and can be shared.
import { reasonOf } from '../reason.js';
import { parseValue } from './field.js';
import {
  changedFields,
  checkTuning,
  defaultTuning,
  type Tuning,
  tuningFields,
  valueIn,
} from './tuning.js';

/** ms between two writes. Safari throws at a page that writes its history much more often. */
const WRITE_INTERVAL = 350;

/** Takes all of an address's tuning that can be used, and says what is wrong with the rest. */
export function readTuning(query: URLSearchParams): { tuning: Tuning; refusals: string[] } {
  let tuning = defaultTuning();
  let waiting = tuningFields().filter(({ key }) => query.has(key));
  // One value can need another first, as a large radius needs a large height.
  for (;;) {
    const refusals: string[] = [];
    const refused = waiting.filter((field) => {
      try {
        const next = { ...tuning, [field.name]: parseValue(query.get(field.key) ?? '', field) };
        checkTuning(next);
        tuning = next;
        return false;
      } catch (error) {
        refusals.push(`${field.key} (${reasonOf(error)})`);
        return true;
      }
    });
    if (refused.length === waiting.length) return { tuning, refusals };
    waiting = refused;
  }
}

/** This page's address with that station, if any, and whatever differs from the defaults. */
export function linkTo(station: string | null, tuning: Tuning): string {
  const link = new URL(location.href);
  const fields = tuningFields();
  for (const key of ['station', ...fields.map((field) => field.key)]) link.searchParams.delete(key);
  if (station) link.searchParams.set('station', station);
  for (const field of changedFields(tuning, fields))
    link.searchParams.set(field.key, String(valueIn(tuning, field)));
  return link.href;
}

/** Returns a function that brings the address up to date: at once, or soon if it has just done so. */
export function addressWriter(currentLink: () => string): () => void {
  let resting = false;
  return function write(): void {
    if (resting) return;
    const link = currentLink();
    if (link === location.href) return;
    history.replaceState(null, '', link);
    resting = true;
    setTimeout(() => {
      resting = false;
      write();
    }, WRITE_INTERVAL);
  };
}
