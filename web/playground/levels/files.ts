// Finds one's way among files that were dropped loose or as a folder.

export const MODEL_EXTENSION = /\.(glb|gltf|obj)$/i;

/** Names are compared as Windows and macOS compare them, since levels are made there. */
function segments(path: string): string[] {
  const names: string[] = [];
  for (const name of path.normalize().toLowerCase().split(/[/\\]/)) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return names;
}

/** From the folder that was dropped, if one was. */
const pathOf = (file: File & { relativePath?: string }): string => file.relativePath ?? file.name;

/** All that could be opened: those nearest the top of the folder first, and of them the largest. */
export function listModelFiles(files: File[]): File[] {
  const depth = (file: File): number => segments(pathOf(file)).length;
  // macOS leaves a "._name" beside each file on other systems' disks and in archives.
  return files
    .filter(({ name }) => MODEL_EXTENSION.test(name) && !name.startsWith('._'))
    .sort((a, b) => depth(a) - depth(b) || b.size - a.size);
}

/** An address in a glTF file should be percent-encoded, and is often not. */
export function decodeAddress(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The file that an address in `model` means: of those with its name, the one whose path fits best. */
export function findCompanion(address: string, model: File, files: File[]): File | undefined {
  for (const path of [decodeAddress(address), address]) {
    const wanted = segments(`${pathOf(model)}/../${path}`).reverse();
    const likeness = (file: File): number => {
      const names = segments(pathOf(file)).reverse();
      const first = wanted.findIndex((name, i) => name !== names[i]);
      return first < 0 ? wanted.length + Number(names.length === wanted.length) : first;
    };
    const [best] = files.filter(likeness).sort((a, b) => likeness(b) - likeness(a));
    if (best) return best;
  }
  return undefined;
}
