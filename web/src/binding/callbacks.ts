// The way back from C. A context pointer is a key to the handlers of one JavaScript object.
import type { WebCallbacks } from '../generated/abi.js';

/** Each gets the C arguments that follow the context: numbers and addresses. */
export type Handler = (first: number, second: number, third: number) => unknown;
export type Handlers = Partial<Record<keyof WebCallbacks, Handler | undefined>>;

const contexts = new Map<number, Handlers>();
const releasedKeys: number[] = [];
let failure: { error: unknown } | undefined;

export function register(handlers: Handlers): number {
  const key = releasedKeys.pop() ?? contexts.size + 1;
  contexts.set(key, handlers);
  return key;
}

export function release(key: number): void {
  if (contexts.delete(key)) releasedKeys.push(key);
}

/**
 * An exception must not unwind through C, which would leave the world in the middle of a step. It
 * waits here until the call that led to the callback has returned.
 */
export function dispatch(
  name: keyof WebCallbacks,
): (key: number, ...rest: Parameters<Handler>) => unknown {
  return (key, first, second, third) => {
    const earlier = failure;
    failure = undefined;
    try {
      return contexts.get(key)?.[name]?.(first, second, third);
    } catch (error) {
      failure = { error };
      return true; // A filter that fails collides, so that nobody falls through the floor.
    } finally {
      failure = earlier ?? failure;
    }
  };
}

export function rethrowFailure(): void {
  if (!failure) return;
  const { error } = failure;
  failure = undefined;
  throw error;
}
