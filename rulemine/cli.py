"""The `rulemine` command: `run`, `notebooks`, `course` and `mark`."""

import argparse
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rulemine.collection.files import choose, copy_collection
from rulemine.experiments.settings import PROFILES
from rulemine.paths import NOTEBOOKS


def main(argv: list[str] | None = None) -> int:
    """Return 0 on success, 1 if a notebook failed, 2 for a mistake in the command and 130 after Ctrl-C."""
    args = _parser().parse_args(argv)
    try:
        return args.command(args)
    except (ValueError, OSError) as error:
        print(f"rulemine: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nStopped. Finished notebooks and measured points are kept.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rulemine", description="Notebooks on association-rule mining.")
    commands = parser.add_subparsers(required=True, metavar="{run,notebooks,course,mark}")

    run = commands.add_parser("run", help="execute notebooks and write them out, each with an HTML page")
    run.set_defaults(command=_run)
    run.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a path, a name such as figure-4-06, or a folder such as chapter-4 (default: all)",
    )
    run.add_argument("--profile", choices=PROFILES, help="how much to measure (default: quick)")
    run.add_argument("--out", default="build", metavar="DIR", help="where results go (default: build)")
    run.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter in the notebooks that have it; may be repeated",
    )
    run.add_argument("--scheduler", metavar="ADDRESS", help="measure an experiment's points on this Dask cluster")
    run.add_argument(
        "--refresh",
        action="store_true",
        help="run the recorded profile and write clean outputs back into the source notebooks",
    )

    notebooks = commands.add_parser("notebooks", help="copy the collection, never overwriting a changed file")
    notebooks.set_defaults(command=_copy)
    notebooks.add_argument("folder", metavar="DIR", help="where the copy goes")

    course = commands.add_parser("course", help="make exercise notebooks for each student of a class, and their keys")
    course.set_defaults(command=_course)
    course.add_argument("class_list", metavar="CLASS_LIST", help="a CSV file, or a text file with one name a line")
    course.add_argument(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="a name, or the path of your own copy (default: exercises)"
    )
    course.add_argument("--out", default="course", metavar="DIR", help="where they go (default: course)")

    mark = commands.add_parser("mark", help="mark what was handed in, through nbgrader; this RUNS the students' code")
    mark.description = "Marking runs the students' code with your rights. Use a container or a throwaway account."
    mark.set_defaults(command=_mark)
    mark.add_argument("folder", metavar="DIR", help="the folder that `rulemine course` wrote")
    mark.add_argument("--out", metavar="FILE", help="where the marks go (default: marks.csv in DIR)")
    mark.add_argument("--timeout", type=int, default=30, metavar="SECONDS", help="for each cell (default: 30)")
    return parser


def _run(args: argparse.Namespace) -> int:
    from rulemine.collection.building import build, check_parameters  # Jupyter is slow to import

    if args.refresh and (args.parameters or args.profile not in (None, "recorded")):
        raise ValueError("--refresh runs the recorded profile with default parameters: drop -p and --profile")
    out = Path(args.out).expanduser().resolve()
    places = choose(args.notebooks, out)
    given = {name: _value(text) for name, text in args.parameters}
    if args.scheduler:
        given["scheduler"] = args.scheduler
    check_parameters(list(given), list(places))
    profile = args.profile or ("recorded" if args.refresh else "quick")
    failed = build(places, {"profile": profile, "out_dir": str(out)} | given, out, args.refresh)
    where = "Refreshed in place" if args.refresh else f"Written to {out}"
    print(f"{where}: {len(places) - len(failed)} of {len(places)} notebooks.", flush=True)
    if failed:
        print(f"FAILED: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def _value(text: str) -> Any:
    """Read a value as papermill's own -p does."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"True": True, "False": False, "None": None}.get(text, text)


def _copy(args: argparse.Namespace) -> int:
    folder = Path(args.folder).expanduser()
    copied, changed = copy_collection(folder)
    for path in changed:
        print(f"Kept your changed {path}")
    print(f"Files copied to {folder}: {len(copied)}. Start with index.ipynb.")
    return 0


def _course(args: argparse.Namespace) -> int:
    from rulemine.exercises.course import make_course
    from rulemine.exercises.roster import read_class

    students, out = read_class(Path(args.class_list).expanduser()), Path(args.out).expanduser().resolve()
    sources = list(choose(args.notebooks or [str(NOTEBOOKS / "exercises")], out / "students"))
    written, kept = make_course(students, sources, out)
    print(f"Students: {len(students)}. Notebooks written: {written}. There already, and left as they are: {kept}.")
    print(f"Hand out the folders in {out / 'students'}, and keep {out / 'keys'} to yourself.")
    return 0


def _mark(args: argparse.Namespace) -> int:
    if not find_spec("nbgrader"):
        raise ValueError("marking needs nbgrader: install rulemine with its extra, as in pip install '.[grading]'")
    from rulemine.exercises.marking import mark_course

    course = Path(args.folder).expanduser().resolve()
    marks = Path(args.out).expanduser() if args.out else course / "marks.csv"
    mark_course(course, marks, args.timeout)
    print(f"The marks are in {marks}, and the marked notebooks in {course / 'marked'}.")
    return 0
