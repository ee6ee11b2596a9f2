"""Find notebooks, and copy the collection."""

import difflib
import shutil
from pathlib import Path

from rulemine import paths

INDEX = "index.ipynb"


def choose(names: list[str], out: Path) -> dict[Path, Path]:
    """Map each notebook asked for to its place under `out`, in running order. No name means all."""
    places: dict[Path, Path] = {}
    for name in names or [str(paths.NOTEBOOKS)]:
        sources, folder = _find(name, out)
        for source in sources:
            places.setdefault(source, out / source.relative_to(collection_of(source) or folder))
    for source, place in places.items():
        if place in places:
            raise ValueError(f"the output would overwrite {place}; choose another folder with --out")
        if list(places.values()).count(place) > 1:
            raise ValueError(f"{source} and another notebook would both be written to {place}")
    return dict(sorted(places.items(), key=lambda pair: pair[0].stem == "report"))  # it reads the others' results


def collection_of(notebook: Path) -> Path | None:
    """The top of the collection, or of the copy of it, that holds a notebook."""
    return next((folder for folder in notebook.parents[:2] if (folder / INDEX).is_file()), None)


def copy_collection(target: Path) -> tuple[list[Path], list[Path]]:
    """Copy the files that `target` lacks. Return those, and the changed ones that were left alone."""
    copied, changed = [], []
    for source in _files(paths.NOTEBOOKS, "*"):
        copy = target / source.relative_to(paths.NOTEBOOKS)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copied.append(shutil.copyfile(source, copy))
        elif copy.read_bytes() != source.read_bytes():
            changed.append(copy)
    return copied, changed


def _find(name: str, out: Path) -> tuple[list[Path], Path]:
    """The notebooks that a path or a name stands for, and the folder that they were found in."""
    for path in (Path(name).expanduser().resolve(), (paths.NOTEBOOKS / name).resolve()):
        if path.is_file() and path.suffix == ".ipynb":
            return [path], path.parent
        found = _files(path, "*.ipynb") if path.is_dir() else []
        if path in out.parents:
            found = [notebook for notebook in found if out not in notebook.parents]
        if found:
            return found, path
    known = _files(paths.NOTEBOOKS, "*.ipynb")
    if found := [notebook for notebook in known if _tail_is(notebook, name)]:
        return found, paths.NOTEBOOKS
    near = difflib.get_close_matches(name, [notebook.stem for notebook in known])
    hint = f"; did you mean {' or '.join(near)}?" if near else ""
    raise ValueError(f"found no notebook, and no folder of notebooks, called {name!r}{hint}")


def _tail_is(notebook: Path, name: str) -> bool:
    tail = Path(name.removesuffix(".ipynb")).parts
    return notebook.with_suffix("").parts[-len(tail) :] == tail


def _files(folder: Path, pattern: str) -> list[Path]:
    """Files under a folder, in order, without hidden ones such as Jupyter's checkpoints."""
    return [
        path
        for path in sorted(folder.rglob(pattern))
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
