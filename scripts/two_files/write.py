"""Joins the core into amble.c and amble.h. The build's target amble_two_files runs it.

Each header appears once, before the first source that needs it. A header that is included under an
#if, or that is written over names which each source supplies differently, is instead copied into
the sources that include it. Where two files declare one name, it gets the file's as a suffix.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from functools import cache
from pathlib import Path

from c_names import CText

INCLUDE = re.compile(r'#\s*include\s*"([^"]+)"')
GUARD = re.compile(r"^#ifndef (\w+)\n#define \1\n(.*)^#endif[^\n]*\s*\Z", re.DOTALL | re.MULTILINE)
PROLOGUE = Path(__file__).with_name("prologue.txt")


class Tree:
    """The files of the core, and which includes which."""

    def __init__(self, sources: list[Path], folders: list[Path]) -> None:
        self.sources = sources
        self.folders = folders
        self.includes: dict[Path, list[tuple[Path, bool]]] = {}
        for source in sources:
            self.explore(source)

    def find(self, line: str, includer: Path) -> Path | None:
        match = INCLUDE.match(line)
        if not match:
            return None
        for folder in [includer.parent, *self.folders]:
            if (folder / match[1]).is_file():
                return (folder / match[1]).resolve()
        raise SystemExit(f"{includer}: cannot find {match[1]}")

    def name(self, path: Path) -> str:
        folder = next((f for f in self.folders if f in path.parents), path.parent)
        return path.relative_to(folder).as_posix()

    def reach(self, path: Path, conditional: bool = True) -> list[Path]:
        """The file, after all that it includes."""
        seen: set[Path] = set()
        order: list[Path] = []

        def visit(file: Path) -> None:
            if file not in seen:
                seen.add(file)
                for header, under_if in self.includes[file]:
                    if conditional or not under_if:
                        visit(header)
                order.append(file)

        visit(path)
        return order

    def explore(self, path: Path) -> None:
        if path in self.includes:
            return
        self.includes[path] = []
        depth = 0
        for line in read(path).splitlines():
            depth += bool(re.match(r"#\s*if", line)) - bool(re.match(r"#\s*endif", line))
            if header := self.find(line, path):
                self.includes[path].append((header, depth > 0))
                self.explore(header)


@cache
def read(path: Path) -> str:
    """Without its include guard."""
    return GUARD.sub(r"\2", path.read_text(encoding="utf-8")).rstrip() + "\n"


def find_shared_headers(tree: Tree) -> set[Path]:
    texts = {path: CText(read(path)) for path in tree.includes}
    reached = [tree.reach(source) for source in tree.sources]

    def varies_by_source(header: Path) -> bool:
        own = set().union(*(texts[path].declared for path in tree.reach(header)))
        users = [files for files in reached if header in files]
        for name in texts[header].used - own:
            suppliers = {
                next((path for path in files if name in texts[path].declared), None)
                for files in users
            }
            if len(suppliers) > 1 and None not in suppliers:
                return True
        return False

    headers = {path for source in tree.sources for path in tree.reach(source, False)[:-1]}
    templates = set(filter(varies_by_source, headers))
    return {header for header in headers if templates.isdisjoint(tree.reach(header))}


def expand(tree: Tree, path: Path, present: set[Path]) -> str:
    """The file, with a copy of each header that is not yet present."""
    lines = []
    for line in read(path).splitlines(keepends=True):
        header = tree.find(line, path)
        if header is None:
            lines.append(line)
        elif header not in present:
            present.add(header)
            lines.append(expand(tree, header, present))
    return "".join(lines)


def choose_names(tree: Tree, texts: dict[Path, CText]) -> dict[Path, dict[str, str]]:
    """For each file, the new names of what it and its headers declare."""
    own: dict[Path, set[str]] = {}
    opaque = set().union(*(text.forward_tags for p, text in texts.items() if p not in tree.sources))
    for path, text in texts.items():
        headers = [texts[header] for header in tree.reach(path)[:-1] if header in texts]
        announced = set().union(*(header.forward_tags for header in headers))
        completed = text.defined_tags & (announced if path in tree.sources else opaque)
        names = text.declared.difference(completed, *(header.declared for header in headers))
        own[path] = {name for name in names if not name.lower().startswith("amble_")}
    counts = Counter(name for names in [opaque, *own.values()] for name in names)
    new_names = {}
    for path, names in own.items():
        suffix = re.sub(r"\W", "_", tree.name(path))
        new_names[path] = {name: f"{name}_in_{suffix}" for name in names if counts[name] > 1}
    return {
        path: {old: new for p in tree.reach(path) for old, new in new_names.get(p, {}).items()}
        for path in texts
    }


def tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", text)


def join_source(tree: Tree, public: list[Path]) -> str:
    shared = find_shared_headers(tree) | set(public)
    texts: dict[Path, CText] = {path: CText(read(path)) for path in public}
    for source in tree.sources:
        for path in tree.reach(source):
            if path not in texts and (path in shared or path == source):
                texts[path] = CText(expand(tree, path, set(shared)))
    names = choose_names(tree, texts)
    parts = [PROLOGUE.read_text(encoding="utf-8")]
    for path, text in texts.items():
        if path in public:
            continue
        parts.append(f"\n/* ==== {tree.name(path)} ==== */\n\n{text.renamed(names[path])}")
        if path in tree.sources:
            parts += [f"#undef {names[path].get(macro, macro)}\n" for macro in sorted(text.macros)]
    return "".join(parts)


def join_header(tree: Tree, public: list[Path]) -> str:
    """The guards stay, so that the pool's and the adapters' headers can be included as well."""
    return "\n".join(
        "".join(
            line
            for line in path.read_text(encoding="utf-8").splitlines(keepends=True)
            if not tree.find(line, path)
        )
        for path in public
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--title", required=True, help="the name and version, for the first line")
    parser.add_argument("--license", type=Path, required=True)
    parser.add_argument("--header", type=Path, required=True, help="the main public header")
    parser.add_argument("--include", type=Path, nargs="+", required=True, help="folders")
    parser.add_argument("--sources", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()

    main_header = arguments.header.resolve()
    sources = [path.resolve() for path in arguments.sources if path.suffix == ".c"]
    tree = Tree(sources, [folder.resolve() for folder in arguments.include])
    tree.explore(main_header)
    reached = dict.fromkeys(path for root in [main_header, *sources] for path in tree.reach(root))
    public = [path for path in reached if main_header.parent in path.parents]

    notice = f"{arguments.title}. The build wrote this file: do not edit it.\n\n"
    notice += arguments.license.read_text(encoding="utf-8")
    banner = "/*" + "".join(f" * {line}".rstrip() + "\n" for line in notice.splitlines())[2:] + " */\n"
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, join in (("amble.h", join_header), ("amble.c", join_source)):
        (arguments.output / name).write_bytes(tidy(f"{banner}\n{join(tree, public)}").encode())


if __name__ == "__main__":
    main()
