import type { Mesh, MeshLambertMaterial, Object3D } from 'three';

/** What was read from a file, in the file's own units and axes. */
export interface Model {
  name: string;
  object: Object3D;
  /** Sentences on what was left out. */
  notes: string[];
}

export const isMesh = (object: Object3D): object is Mesh => 'isMesh' in object;

/** The first few, and how many more there are. */
export function listNames(names: Iterable<string>): string {
  const all = [...new Set(names)];
  return all.slice(0, 3).join(', ') + (all.length > 3 ? ` and ${all.length - 3} more` : '');
}

/** Frees what the graphics card holds of it. */
export function disposeModel({ object }: Model): void {
  object.traverse((each) => {
    if (!isMesh(each)) return;
    each.geometry.dispose();
    for (const material of [each.material].flat()) {
      (material as Partial<MeshLambertMaterial>).map?.dispose();
      material.dispose();
    }
  });
}
