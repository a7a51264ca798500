// Reads the faces of an OBJ file. three.js's loader fans concave polygons out over their notches,
// drops the faces of an object that also has lines, and takes any text for an empty model.
import { BufferGeometry, ShapeUtils, Vector2, Vector3 } from 'three';

function triangulate(corners: Vector3[]): Vector3[] {
  const [first] = corners;
  if (corners.length === 3 || !first) return corners;
  const normal = new Vector3();
  corners.forEach((corner, i) => {
    const next = corners[i + 1] ?? first;
    normal.add(corner.clone().sub(first).cross(next.clone().sub(first)));
  });
  const across = new Vector3()
    .crossVectors(
      normal,
      Math.abs(normal.x) < Math.abs(normal.y) ? { x: 1, y: 0, z: 0 } : { x: 0, y: 1, z: 0 },
    )
    .normalize();
  const along = new Vector3().crossVectors(normal, across).normalize();
  const flat = corners.map((corner) => new Vector2(corner.dot(across), corner.dot(along)));
  return ShapeUtils.triangulateShape(flat, []).flatMap((triangle) =>
    triangle.flatMap((i) => corners[i] ?? []),
  );
}

export function parseObj(text: string): BufferGeometry {
  const vertices: Vector3[] = [];
  const faces: { line: number; numbers: number[] }[] = [];
  let carried = '';
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const statement = carried + raw.replace(/#.*/, '').trim();
    carried = statement.endsWith('\\') ? `${statement.slice(0, -1)} ` : '';
    if (carried) return;
    const [keyword, ...words] = statement.trim().split(/\s+/);
    if (keyword === 'v') {
      const vertex = new Vector3(Number(words[0]), Number(words[1]), Number(words[2]));
      if (!Number.isFinite(vertex.lengthSq()))
        throw new Error(`line ${index + 1}: a vertex needs three finite numbers`);
      vertices.push(vertex);
    } else if (keyword === 'f') {
      if (words.length < 3) throw new Error(`line ${index + 1}: a face needs three corners`);
      const numbers = words.map((word) => Number(word.split('/')[0]));
      faces.push({
        line: index + 1,
        numbers: numbers.map((n) => (n < 0 ? vertices.length + n + 1 : n)),
      });
    }
  });

  const corners = faces.flatMap(({ line, numbers }) =>
    triangulate(
      numbers.map((number) => {
        const vertex = vertices[number - 1];
        if (!vertex)
          throw new Error(`line ${line}: a face names a vertex that the file does not have`);
        return vertex;
      }),
    ),
  );
  return new BufferGeometry().setFromPoints(corners);
}
