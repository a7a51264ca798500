import type { Character, Vec3 } from 'amble';
import { Color, Vector3 } from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';

const MAX_LINES = 1024;

/** The library's own debug drawing of a character. */
export class OverlayLines extends LineSegments2 {
  readonly #ends = new Float32Array(6 * MAX_LINES);
  readonly #colors = new Float32Array(6 * MAX_LINES);

  constructor() {
    super(
      new LineSegmentsGeometry(),
      new LineMaterial({ vertexColors: true, linewidth: 3, depthTest: false }),
    );
    this.geometry.setPositions(this.#ends).setColors(this.#colors);
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  /** The lines are of the end of the tick, so they are shifted to the foot's place within it. */
  show(character: Character, flags: number, foot: Vec3): void {
    const { position } = character.getState();
    const [point, color] = [new Vector3(), new Color()];
    let count = 0;
    character.debugDraw(flags, (from, to, hex) => {
      if (count === MAX_LINES) return;
      for (const [i, end] of [from, to].entries()) {
        point
          .copy(end)
          .sub(position)
          .toArray(this.#ends, 6 * count + 3 * i);
        color.setHex(hex).toArray(this.#colors, 6 * count + 3 * i);
      }
      count++;
    });
    this.position.copy(foot);
    this.geometry.instanceCount = count;
    this.geometry.getAttribute('instanceStart').needsUpdate = true;
    this.geometry.getAttribute('instanceColorStart').needsUpdate = true;
  }
}
