import { reasonOf } from '../reason.js';
import { element, write } from './dom.js';

let timer: number | undefined;

/** An empty text takes the message away. */
export function showMessage(text: string, kind: 'note' | 'error' = 'note'): void {
  const message = element('message', HTMLElement);
  write('message', text);
  message.hidden = !text;
  message.classList.toggle('error', kind === 'error');
  window.clearTimeout(timer);
  timer = window.setTimeout(() => (message.hidden = true), kind === 'error' ? 15_000 : 4000);
}

export function showError(context: string, error: unknown): void {
  showMessage(`${context}: ${reasonOf(error)}.`, 'error');
}

/** Does something that may be refused. Success takes an earlier refusal off the screen. */
export function attempt(context: string, action: () => void): void {
  try {
    action();
    showMessage('');
  } catch (error) {
    showError(context, error);
  }
}
