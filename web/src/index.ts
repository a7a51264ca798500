export { init, version } from './binding/core.js';
export { Body, type BodyChanges, type BodyOptions } from './body.js';
export {
  Character,
  type CharacterChanges,
  type CharacterOptions,
  type CharacterState,
  type Command,
  Draw,
  type DrawLine,
  type Outlook,
  type TimedMoveOptions,
} from './character.js';
export { Crowd } from './crowd.js';
export { AmbleError } from './error.js';
export { type FieldList, type FieldOptions, Fields, type FieldValues } from './fields.js';
export type {
  BodyKind,
  BodyMotion,
  Bounds,
  Box,
  Capsule,
  CharacterShape,
  Counters,
  EventType,
  FaceMode,
  ForceMode,
  GroundState,
  Motion,
  Pose,
  Preset,
  Quat,
  ResizeAnchor,
  Simd,
  Vec3,
  Volume,
  WalkerState,
} from './generated/abi.js';
export type { Hook, Hooks, Tick } from './hooks.js';
export type { Ledge, ModeName, ModeOptions } from './mode.js';
export { type MoveOptions, type MoveReport, Touched } from './move.js';
export { getPreset, presets } from './presets.js';
export type { QueryOptions } from './query.js';
export type { Filter, FilterQuery, Ground, Hit, Impulse, WorldEvent } from './reports.js';
export { quatFromAxisAngle } from './rotation.js';
export { type CharacterSettings, listSettings, type SettingInfo } from './settings.js';
export {
  type CompoundChild,
  type HeightFieldOptions,
  type MeshOptions,
  Shape,
  type Sink,
  type SourceOptions,
} from './shape.js';
export { type Difference, readExtra } from './state.js';
export { type GravityField, World, type WorldOptions } from './world.js';
