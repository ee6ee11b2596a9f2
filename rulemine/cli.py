"""The `rulemine` command: `rulemine run` and `rulemine notebooks`."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulemine.collection.files import choose, copy_collection
from rulemine.experiments.settings import PROFILES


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
    commands = parser.add_subparsers(required=True, metavar="{run,notebooks}")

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
