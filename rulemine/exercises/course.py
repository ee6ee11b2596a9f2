"""From one source: a notebook for each student, and its key."""

import re
from html import escape
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from rulemine.collection.cleaning import is_injected, save
from rulemine.exercises import exercise
from rulemine.exercises.checking import InCode
from rulemine.exercises.roster import Student

CALL = r"""\bexercise\(\s*["'](\w+)["']\s*,\s*(?:seed\s*=\s*)?seed\s*\)"""
CHECK = re.compile(CALL + r"\.check\(\s*([^\W\d]\w*)\s*\)")
SOLUTION = re.compile(r"\.(solution|key)\b")
UNTAGGED = re.compile(r"BEGIN (SOLUTION|HIDDEN)|<summary>\W*(<\w+>)*(solution|answer)", re.I)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def make_course(students: list[Student], sources: list[Path], out: Path) -> tuple[int, int]:
    """Write what `out` lacks. Return how many students' notebooks were written, and how many were there already."""
    if len({source.name for source in sources}) < len(sources):
        raise ValueError("two of the notebooks have the same file name")
    plan: dict[Path, NotebookNode] = {}
    for source in sources:
        cells = _cells(source)
        for student in students:
            place, key = Path(student.folder, source.name), _copy(cells, student, solved=True)
            if (old := out / "keys" / place).exists() and _checks(read_notebook(old)) != _checks(key):
                raise ValueError(
                    f"{old} was made from another version of {source.name}; choose a new folder with --out"
                )
            plan |= {out / "keys" / place: key, out / "students" / place: _copy(cells, student, solved=False)}
    new = [path for path in plan if not path.exists()]
    for path in new:
        for folder in path.parent, out / "submitted" / path.parent.name:
            folder.mkdir(parents=True, exist_ok=True)
        save(plan[path], path)
    written = sum(path.parents[1].name == "students" for path in new)
    return written, len(plan) // 2 - written


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from None


def _checks(notebook: NotebookNode) -> list[str]:
    """What marking takes from a key."""
    return [cell.source for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]


def _cells(source: Path) -> list[NotebookNode]:
    """The source's cells, without those that hold solutions or set an answer, filled in or not."""
    cells = [cell for cell in read_notebook(source).cells if not is_injected(cell)]
    cells = [cell for cell in cells if "solution" not in cell.metadata.get("tags", ())]
    cells = [cell for cell in cells if cell.cell_type != "code" or not SOLUTION.search(cell.source)]
    checks = [check for cell in cells if cell.cell_type == "code" for check in CHECK.findall(cell.source)]
    if not checks or len(dict(checks)) < len(checks):
        raise ValueError(f'{source} must check some exercises, each once, as in exercise("NAME", seed).check(answer)')
    answer = re.compile(rf"^(def\s+)?({'|'.join(dict(checks).values())})\s*(?(1)\(|(:.*)?=)", re.M)
    for cell in cells:
        code = re.sub(r"#.*", "", cell.source).strip() if cell.cell_type == "code" else ""
        if ".check(" in code and not CHECK.fullmatch(code):
            raise ValueError(f'{source}: a check stands alone, as exercise("NAME", seed).check(answer), unlike\n{code}')
        if UNTAGGED.search(cell.source):
            raise ValueError(f"{source}: this cell seems to hold a solution; tag it “solution”:\n{cell.source}")
    return [cell for cell in cells if cell.cell_type != "code" or not answer.search(cell.source)]


def _copy(source: list[NotebookNode], student: Student, solved: bool) -> NotebookNode:
    """A new notebook that takes only text and pictures from the source: no output, and no metadata."""
    owner = escape(f"{'Key' if solved else 'Copy'} for {student.name} {student.id}".strip())
    cells = [new_markdown_cell(f"<pre>{owner}</pre>")]
    for cell in source:
        if cell.cell_type == "markdown":
            text = re.sub(r"\[([^\]]+)\]\([^):]*\.ipynb[^)]*\)", r"\1", cell.source)  # the copy travels alone
            cells.append(new_markdown_cell(text, **{key: cell[key] for key in cell.keys() & {"attachments"}}))
        elif cell.cell_type == "code" and (check := CHECK.search(cell.source)):
            cells += _answer_and_check(check[1], check[2], student.seed, solved)
        elif cell.cell_type == "code":
            code = re.sub(CALL, rf'exercise("\1", {student.seed})', cell.source)
            cells.append(new_code_cell(re.sub(r"(?m)^seed\s*=.*", f"seed = {student.seed}", code)))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "student": student._asdict()})


def _answer_and_check(name: str, variable: str, seed: int, solved: bool) -> list[NotebookNode]:
    """The two cells of an exercise, marked up for nbgrader."""
    task = exercise(name, seed)
    if isinstance(task, InCode):
        answer = (task.key if solved else task.stub).replace(f"def {name}(", f"def {variable}(")
    else:
        comment = "".join(f"# {line}\n" for line in f"{task!r}\n{task.remark}".splitlines())
        answer = f'{comment}{variable} = "{task.key}"' if solved else f'{variable} = ""'

    def cell(code: str, grade_id: str, grade: bool) -> NotebookNode:
        role = {"schema_version": 3, "grade_id": grade_id, "grade": grade, "locked": grade, "solution": not grade}
        metadata = {"nbgrader": role | ({"points": 1} if grade else {}), "deletable": False, "editable": not grade}
        return new_code_cell(code, metadata=metadata)

    return [cell(answer, f"{name}-answer", False), cell(f'exercise("{name}", {seed}).check({variable})', name, True)]
