export type {
  NetBodyMode,
  NetChange,
  NetEvent,
  NetHit,
  NetMode,
  NetMoment,
  NetReason,
  NetStats,
} from '../generated/abi.js';
export { NetClient, type NetView } from './client.js';
export { type LinkConditions, NetLink } from './link.js';
export type { NetBodyStep, NetCharacterOptions, NetOptions } from './options.js';
export { NetServer } from './server.js';
