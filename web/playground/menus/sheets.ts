// In a small window the menu and the settings are sheets, of which one at a time is open.
import { element } from '../ui/dom.js';

const SHEETS = ['menu', 'settings'] as const;
type Sheet = (typeof SHEETS)[number];

export function openSheet(wanted: Sheet | null): void {
  document.body.dataset.sheet = wanted ?? '';
  for (const sheet of SHEETS)
    element(`open-${sheet}`, HTMLElement).setAttribute('aria-expanded', String(sheet === wanted));
}

export function createSheets(): void {
  for (const sheet of SHEETS) {
    element(`open-${sheet}`, HTMLElement).addEventListener('click', () =>
      openSheet(document.body.dataset.sheet === sheet ? null : sheet),
    );
  }
  openSheet(null);
}
