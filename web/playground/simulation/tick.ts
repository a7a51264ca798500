/** Seconds. */
export const TICK = 1 / 60;
