import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Triangle, Vector3 } from 'three';
import { parseObj } from '../playground/levels/obj.js';

/** The area that faces up, and the whole area. */
function areas(text: string): number[] {
  const corners = parseObj(text).getAttribute('position');
  let [up, whole] = [0, 0];
  for (let i = 0; i < corners.count; i += 3) {
    const triangle = new Triangle().setFromAttributeAndIndices(corners, i, i + 1, i + 2);
    up += triangle.getArea() * triangle.getNormal(new Vector3()).y;
    whole += triangle.getArea();
  }
  return [up, whole];
}

const letterL = ['v 2 0 1', 'v 2 0 0', 'v 0 0 0', 'v 0 0 2', 'v 1 0 2', 'v 1 0 1'];

test('a concave polygon keeps its notch and its winding', () => {
  assert.deepEqual(areas([...letterL, 'f 1 2 3 4 5 6'].join('\n')), [3, 3]);
  assert.deepEqual(areas([...letterL, 'f 6 5 4 3 2 1'].join('\n')), [-3, 3]);
});

test('a byte-order mark, CRLF, lines, continuations and negative indices are ordinary', () => {
  const rest = ['mtllib missing.mtl', 'l 1 2', 'f -6/1/1 -5//1\t-4 \\', '-3 -2 -1 # the floor'];
  assert.deepEqual(areas(`\uFEFF${[...letterL, ...rest].join('\r\n')}`), [3, 3]);
});

test('an error gives its line', () => {
  assert.throws(() => parseObj('v 0 0 0\nv 1 x 0'), /line 2: a vertex/);
  assert.throws(() => parseObj('v 0 0 0\n\nf 1 1 2'), /line 3: a face names a vertex/);
});
