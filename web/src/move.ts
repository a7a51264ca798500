import { c, view } from './binding/core.js';
import { put, putDef, reserve, scoped } from './binding/scratch.js';
import type { Body } from './body.js';
import type { Character } from './character.js';
import * as abi from './generated/abi.js';
import { type Hit, readHits } from './reports.js';

/** Each defaults to false. */
export interface MoveOptions {
  /** Fills the report and changes nothing. */
  dryRun?: boolean;
  noStep?: boolean;
  noSnap?: boolean;
}

export interface MoveReport extends Omit<
  abi.MoveReport,
  'hits' | 'hitCapacity' | 'hitSize' | 'groundBody'
> {
  /** The first 64; `hitCount` says how many there were. */
  hits: Hit[];
  groundBody: Body | null;
}

/** Flags of `touched`, in a move's report and a character's state. */
export const Touched = {
  below: abi.AMBLE_TOUCHED_BELOW,
  side: abi.AMBLE_TOUCHED_SIDE,
  above: abi.AMBLE_TOUCHED_ABOVE,
} as const;

const HIT_CAPACITY = 64;

export function move(
  character: Character,
  displacement: abi.Vec3,
  options: MoveOptions,
): MoveReport {
  const flags =
    (options.dryRun ? abi.AMBLE_MOVE_DRY_RUN : 0) |
    (options.noStep ? abi.AMBLE_MOVE_NO_STEP : 0) |
    (options.noSnap ? abi.AMBLE_MOVE_NO_SNAP : 0);
  return scoped(() => {
    const hits = reserve(HIT_CAPACITY * abi.hit.size);
    const room = { hits, hitCapacity: HIT_CAPACITY, hitSize: abi.hit.size };
    const at = putDef(abi.moveReport, c.amble_move_report_init, room);
    character.change((w, id) =>
      c.amble_character_move(w, id, put(abi.vec3, displacement, 'displacement'), flags, at),
    );
    const report = abi.moveReport.read(view(), at);
    return {
      ...report,
      hits: readHits(character.world, hits, Math.min(report.hitCount, HIT_CAPACITY)),
      groundBody: character.world.bodies.find(report.groundBody),
    };
  });
}
