export type {
  NetBodyMode,
  NetChange,
  NetHit,
  NetMode,
  NetMoment,
  NetReason,
  NetStats,
  NetView,
} from '../generated/abi.js';
export { NetClient } from './client.js';
export { type LinkConditions, NetLink } from './link.js';
export type { NetCharacterOptions, NetOptions } from './options.js';
export { NetServer } from './server.js';
