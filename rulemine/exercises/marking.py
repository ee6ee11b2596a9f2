"""Marking, by nbgrader. It runs the students' code with all the rights of whoever marks."""

import logging
import os
import shutil
import sysconfig
import warnings
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import pandas as pd
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ComputeChecksums, SaveCells
from traitlets.config import Config

from rulemine.collection.execution import OwnKernel
from rulemine.exercises.course import read_notebook
from rulemine.kernels import compile_all
from rulemine.storage.files import replacing


def mark_course(course: Path, marks: Path, timeout: int) -> None:
    """Write a row for each student, and each marked notebook into `marked/`."""
    keys = sorted(course.glob("keys/*/*.ipynb"))
    if not keys:
        raise ValueError(f"{course} holds no keys; give the folder that `rulemine course` wrote")
    if marks.exists():
        raise ValueError(f"{marks} exists already; move it, or name another file with --out")
    if timeout < 1:
        raise ValueError("--timeout is a number of seconds, at least 1")
    for path in sorted(course.glob("submitted/**/*.ipynb")):
        place = path.relative_to(course / "submitted")
        if course / "keys" / place not in keys and ".ipynb_checkpoints" not in place.parts:
            print(f"Not marked, as no key has that folder and name: {path}")
    # nbgrader calls `alembic` by name, and this environment may not have been activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    (course / "marked").mkdir(exist_ok=True)
    log = logging.getLogger("traitlets")  # nbgrader's
    with replacing(marks) as draft, open(course / "marked/nbgrader.log", "w", encoding="utf-8") as file:
        log.addHandler(handler := logging.StreamHandler(file))
        compile_all()  # or the first student's cells would spend their time on it
        rows = [_row(course, list(own), timeout) for _, own in groupby(keys, lambda key: key.parent)]
        log.removeHandler(handler)
        frame = pd.DataFrame(rows, dtype=object).replace(r"^([=+@-])", r"'\1", regex=True)  # text, not a formula
        frame.to_csv(draft, index=False, encoding="utf-8-sig")


def _row(course: Path, keys: list[Path], timeout: int) -> dict[str, Any]:
    """A notebook that was not handed in scores 0. One that could not be marked leaves its marks and the total empty."""
    scores: dict[str, int | None] = {}
    notes = []
    for key in keys:
        notebook, place = read_notebook(key), key.relative_to(course / "keys")
        roles = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
        found: dict[str, int | None] = {role["grade_id"]: 0 for role in roles if role.get("grade")}
        handed_in, marked = course / "submitted" / place, course / "marked" / place
        marked.unlink(missing_ok=True)
        if not handed_in.exists():
            notes.append(f"{key.stem}: not handed in")
        else:
            try:
                read_notebook(handed_in)
                found |= _autograde(key, handed_in, marked, timeout)
                notes += [f"{key.stem}: timed out in {where}" for where in _stopped(marked)]
            except (ValueError, NbGraderException) as error:
                cause = "it is not a notebook" if isinstance(error, ValueError) else "its run failed (see nbgrader.log)"
                found = dict.fromkeys(found)
                notes.append(f"{key.stem}: not marked, as {cause}")
        scores |= {f"{key.stem}/{task}": score for task, score in found.items()}
    total = None if None in scores.values() else sum(filter(None, scores.values()))
    print("; ".join([f"{keys[0].parent.name}: {'?' if total is None else total} of {len(scores)}", *notes]), flush=True)
    name, number = notebook.metadata.student.name, notebook.metadata.student.id
    return {"name": name, "id": number, "total": total, "out of": len(scores), "notes": "; ".join(notes), **scores}


def _autograde(key: Path, handed_in: Path, marked: Path, timeout: int) -> dict[str, int]:
    """Each student has tables of their own, so each notebook is an nbgrader assignment of its own."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as root:
        for source, folder in (key, "source/work"), (handed_in, "submitted/student/work"):
            Path(root, folder).mkdir(parents=True)
            shutil.copyfile(source, Path(root, folder, "work.ipynb"))
        config = Config()
        config.GenerateAssignment.preprocessors = [ComputeChecksums, SaveCells]
        config.OverwriteCells.add_missing_cells = True
        # A skipped check raises nothing, and would get its mark: no tag may skip a cell.
        config.Execute = Config(timeout=timeout, kernel_manager_class=OwnKernel, skip_cells_with_tag=root)
        course = CourseDirectory(root=root, assignment_id="work")
        for converter in GenerateAssignment, Autograde:
            # The warnings are SQLAlchemy's, about nbgrader, which also leaves its variables set when a run fails.
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning), patch.dict(os.environ):
                converter(coursedir=course, config=config).start()
        marked.parent.mkdir(exist_ok=True)
        shutil.copyfile(Path(root, "autograded/student/work/work.ipynb"), marked)
        with Gradebook(course.db_url) as book:
            grades = book.find_submission_notebook("work", "work", "student").grades
            return {grade.name: int(grade.score) for grade in grades}


def _stopped(marked: Path) -> list[str]:
    """The cells that had to be interrupted."""
    return [
        cell.metadata.get("nbgrader", {}).get("grade_id", f"cell {number}")
        for number, cell in enumerate(read_notebook(marked).cells, 1)
        if any(output.get("ename") in ("KeyboardInterrupt", "CellTimeoutError") for output in cell.get("outputs", ()))
    ]
