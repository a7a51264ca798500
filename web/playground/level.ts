// What the playground needs to know about a place to walk: the park, or a dropped file.
import type RAPIER from '@dimforge/rapier3d-compat';
import type { BodyOptions, Character, CharacterSettings, Pose, Shape, Vec3, World } from 'amble';
import type { BufferGeometry, Object3D, Quaternion, Vector3 } from 'three';

/** One convex shape, as each of the three libraries takes it. */
export interface Solid {
  geometry: BufferGeometry;
  shape: (world: World) => Shape;
  collider: () => RAPIER.ColliderDesc;
}

export interface Piece {
  solid: Solid;
  /** m; its middle, in the frame of its part. */
  position: Vector3;
  rotation: Quaternion;
  color: number;
}

/** Pieces that move, or stay, as one body. */
export interface Part {
  name: string;
  pieces: Piece[];
  object: Object3D;
  start: Pose;
  surface: Pick<BodyOptions, 'material' | 'surfaceVelocity' | 'volume'>;
  /** Its pose after so many seconds, which a server and a client can both work out. */
  script?: (time: number) => Pose;
  /** kg. Rapier simulates a part that has a mass. */
  mass?: number;
  /** The only axis about which it turns; its origin then stays in place. */
  hinge?: 'x' | 'z';
}

/** What an activity may do to the simulation. */
export interface Stagehand {
  world: World;
  /** Puts a part with mass back at its start, with a velocity in m/s. */
  launch: (part: Part, velocity: Vec3) => void;
  /** Where a part with mass is now. */
  locate: (part: Part) => Vec3;
  /** Changes the player's tuning, as the panel does. */
  tune: (changes: Partial<CharacterSettings>) => void;
}

/** Work that a station does only while the player is near. */
export interface Activity {
  /** Runs before each tick, with the player's position. */
  tick: (foot: Vector3) => void;
  draw?: (alpha: number) => void;
  stop?: () => void;
  /** How many characters it added to the world. */
  characters?: number;
  /** For the figures in the corner. */
  read?: () => [name: string, value: string];
}

export interface Station {
  id: string;
  title: string;
  hint: string;
  /** m; the station reaches `radius` from here. */
  center: Vector3;
  radius: number;
  start: Vector3;
  /** Where the camera begins: radians left of -Z, radians down, and metres away. */
  view: { yaw: number; pitch: number; distance: number };
  /** Settings without which it would show nothing. Here, each stands in for a default. */
  lends?: Partial<CharacterSettings>;
  begin?: (stagehand: Stagehand) => Activity;
}

/** Acts on a character by its state alone, so that a replay gives the same result. */
export type Rule = (character: Character) => void;

export interface Level {
  object: Object3D;
  parts: Part[];
  stations: [Station, ...Station[]];
  rules: Rule[];
  /** m; whoever falls below this starts again. */
  lowest: number;
  /** Adds to a new world whatever is not a part. */
  prepare: (world: World) => void;
  /** Moves what is only for show. */
  animate?: (time: number, eye: Vector3) => void;
}
