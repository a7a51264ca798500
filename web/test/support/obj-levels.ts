// Builds small levels as OBJ text. A face's corners run anticlockwise as seen from its front.

export type Corner = [x: number, y: number, z: number];
export type Face = Corner[];

/** A square round the Y axis, facing up. */
export function floorFace(half: number, y: number): Face {
  return [
    [-half, y, -half],
    [-half, y, half],
    [half, y, half],
    [half, y, -half],
  ];
}

/** Facing outwards: the bottom, the top, then the sides. */
export function boxFaces([x0, y0, z0]: Corner, [x1, y1, z1]: Corner): Face[] {
  const ring = (y: number): Face => [
    [x0, y, z0],
    [x0, y, z1],
    [x1, y, z1],
    [x1, y, z0],
  ];
  const sides = ring(y0).map(([x, , z], i, all): Face => {
    const [nextX, , nextZ] = all[(i + 1) % 4] ?? [x, y0, z];
    return [
      [x, y0, z],
      [nextX, y0, nextZ],
      [nextX, y1, nextZ],
      [x, y1, z],
    ];
  });
  return [ring(y0).reverse(), ring(y1), ...sides];
}

export const flipped = (faces: Face[]): Face[] => faces.map((face) => face.toReversed());

export function toObj(faces: Face[]): string {
  const lines = faces.flatMap((face) => [
    ...face.map((corner) => `v ${corner.join(' ')}`),
    `f ${face.map((_, i) => i - face.length).join(' ')}`,
  ]);
  return `${lines.join('\n')}\n`;
}
