"""The exercise notebooks, a class's copies of them, and marking."""

import csv
import os
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

import rulemine as rm
from rulemine.cli import main
from rulemine.exercises import CATALOGUE, exercise
from rulemine.exercises.checking import InCode
from rulemine.exercises.course import CHECK
from rulemine.exercises.roster import Student, read_class
from rulemine.paths import NOTEBOOKS

SOURCES = sorted((NOTEBOOKS / "exercises").glob("*.ipynb"))
FIRST = SOURCES[0].name


def load(path):
    return nbformat.read(path, as_version=4)


def make(tmp_path, names, *notebooks):
    (tmp_path / "class.txt").write_text("\n".join(names), encoding="utf-8")
    return main(["course", str(tmp_path / "class.txt"), *map(str, notebooks), "--out", str(tmp_path / "course")])


def place(tmp_path, part, name, notebook=FIRST):
    return tmp_path / "course" / part / Student(name).folder / notebook


def cell_of(notebook, grade_id):
    return next(cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade_id") == grade_id)


def marks(tmp_path, *options):
    assert main(["mark", str(tmp_path / "course"), *options]) == 0
    with open(tmp_path / "course/marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def test_every_walkthrough_has_both_kinds_of_exercise():
    kinds, names = {}, []
    for cell in (cell for source in SOURCES for cell in load(source).cells):
        if link := re.search(r"walkthroughs/([\w-]+\.ipynb)", cell.source):
            section = kinds.setdefault(link[1], set())
        elif check := CHECK.search(cell.source):
            section.add(isinstance(exercise(check[1]), InCode))
            names.append(check[1])
    assert kinds == {path.name: {True, False} for path in NOTEBOOKS.glob("walkthroughs/[0-9]*.ipynb")}
    assert sorted(names) == sorted(CATALOGUE)
    code = {cell.source for source in SOURCES for cell in load(source).cells}
    assert {task.stub for task in map(exercise, names) if isinstance(task, InCode)} <= code


@pytest.mark.parametrize(
    ("file", "data", "students"),
    [
        ("a.txt", "student-1\r\n\r\n  étudiant/2 \r\n".encode("utf-8-sig"), [("student-1", ""), ("étudiant/2", "")]),
        ("a.txt", b"one, student\rtwo, student", [("one, student", ""), ("two, student", "")]),
        ("a.txt", "Name\tID\ne\u0301\t007\n".encode("utf-16"), [("é", "007")]),
        ("a.csv", b'"one, student"\nNA\n', [("one, student", ""), ("NA", "")]),
        ("a.csv", b"Student ID,Name,Group\n1,twin,x\n2,twin\n,,\n", [("twin", "1"), ("twin", "2")]),
        ("a.csv", "Prénom;Nom\nétudiant;un\n".encode("utf-8-sig"), [("étudiant un", "")]),
        ("a.csv", b"Email\nstudent-1@example.org\n", [("student-1@example.org",) * 2]),
    ],
)
def test_class_lists_as_people_save_them(tmp_path, file, data, students):
    (tmp_path / file).write_bytes(data)
    assert read_class(tmp_path / file) == students


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("étudiant".encode("cp1252"), "CSV UTF-8"),
        (b"twin\nother\ntwin\n", "lines 1 and 3 are both 'twin'"),
        (b"1,student-1\n2,student-2\n", "several columns"),
        (b"name,id\n,7\n", "line 2: there is no name"),
        (b"name\none, student\n", "line 2: more cells than headings"),
        (b'"student-1\nstudent-2\n', "quotation marks"),
        (b"name\n", "no student"),
        (b"", "no student"),
    ],
)
def test_a_bad_class_list_is_refused_with_its_cause(tmp_path, capsys, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    assert main(["course", str(tmp_path / "a.csv"), "--out", str(tmp_path / "course")]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "course").exists()


def test_each_name_gets_its_own_folder_and_tables(tmp_path):
    names = ["a/b", "a\\b", "A b", "../up", "CON", "学生", "<i>", "é" * 300]
    assert make(tmp_path, names, SOURCES[0]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"class.txt", "course"}
    copies = [load(path) for path in tmp_path.glob("course/students/*/*.ipynb")]
    assert sorted(copy.metadata.student.name for copy in copies) == sorted(names)
    assert len({cell_of(copy, "rule_lift").source for copy in copies}) == len(names)
    assert "&lt;i&gt;" in load(place(tmp_path, "students", "<i>")).cells[0].source


def test_a_students_notebooks_hold_no_solution(tmp_path):
    assert make(tmp_path, ["student-1"]) == 0
    for source in SOURCES:
        copy, key = (load(place(tmp_path, part, "student-1", source.name)) for part in ("students", "keys"))
        nbformat.validate(copy)
        assert not any(cell.get("outputs") for cell in copy.cells)
        text = "\n".join(cell.source for cell in copy.cells)
        assert "solution" not in text.lower() and ".ipynb" not in text and "    return " not in text
        for name, _ in CHECK.findall("\n".join(cell.source for cell in load(source).cells)):
            task = exercise(name, Student("student-1").seed)
            assert task.key in cell_of(key, f"{name}-answer").source
            assert cell_of(copy, f"{name}-answer").source == getattr(task, "stub", f'{name} = ""')


def test_a_lecturers_copy_keeps_its_prose_and_loses_what_was_tried_out(tmp_path):
    own = load(SOURCES[0])
    own.metadata.widgets = {"state": "SECRET"}
    for cell in own.cells:
        cell.metadata.note = "SECRET"
        cell.source = cell.source.replace('= ""', '= "SECRET"').replace("raise NotImplementedError", "SECRET")
    own.cells[0].source = "# Week 3"
    own.cells += [
        new_markdown_cell("SECRET", metadata={"tags": ["solution"]}),
        new_code_cell("SECRET = exercise('fp_tree', seed).key"),
        new_code_cell("seed = 'SECRET'", metadata={"tags": ["injected-parameters"]}),
        new_code_cell("1 + 1", outputs=[nbformat.v4.new_output("stream", text="SECRET")]),
    ]
    nbformat.write(own, tmp_path / "week-3.ipynb")
    assert make(tmp_path, ["student-1"], tmp_path / "week-3.ipynb") == 0
    text = place(tmp_path, "students", "student-1", "week-3.ipynb").read_text(encoding="utf-8")
    assert "SECRET" not in text and "Week 3" in text and "1 + 1" in text


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"), "tag it"),
        (new_markdown_cell("<details><summary><b>Answer</b></summary>abc</details>"), "tag it"),
        (new_code_cell('exercise("fp_tree", seed).check("a: 3")'), "a check stands alone"),
        (new_code_cell('exercise("rule_lift", seed).check(again)'), "each once"),
        (new_code_cell('exercise("eclat", seed).check(answer)'), "no exercise 'eclat'"),
    ],
)
def test_a_source_that_could_leak_or_not_be_marked_is_refused(tmp_path, capsys, cell, cause):
    own = load(SOURCES[0])
    own.cells.append(cell)
    nbformat.write(own, tmp_path / "own.ipynb")
    assert make(tmp_path, ["student-1"], tmp_path / "own.ipynb") == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "course").exists()


def test_a_second_run_adds_latecomers_and_overwrites_nothing(tmp_path, capsys):
    make(tmp_path, ["student-1"], SOURCES[0])
    place(tmp_path, "students", "student-1").write_bytes(b"work")
    assert make(tmp_path, ["student-2", "student-1"], SOURCES[0]) == 0
    assert place(tmp_path, "students", "student-1").read_bytes() == b"work"
    assert place(tmp_path, "students", "student-2").exists()
    shutil.copyfile(SOURCES[1], tmp_path / FIRST)
    assert make(tmp_path, ["student-1"], tmp_path / FIRST) == 2
    assert "another version" in capsys.readouterr().err


def test_a_class_of_three_is_marked_to_a_csv(tmp_path):
    right, wrong, hangs = names = ["student-1", "=1+1", "étudiant/3"]
    make(tmp_path, names, SOURCES[0])
    work = {name: load(place(tmp_path, "students", name)) for name in names}
    for name, notebook in work.items():
        for cell in load(place(tmp_path, "keys", name)).cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell_of(notebook, cell.metadata.nbgrader.grade_id).source = cell.source

    for name in "rule_confidence", "rule_lift", "ais_candidates", "apriori_candidates":
        cell_of(work[wrong], f"{name}-answer").source = f"{name} = '9'"
    cell_of(work[wrong], "apriori_gen-answer").source = "def apriori_gen(frequent):\n    return set()"
    # Nor does it help to change, skip or delete a check.
    cell_of(work[wrong], "rule_lift").source = "pass"
    cell_of(work[wrong], "ais_candidates").metadata.tags = ["skip-execution"]
    work[wrong].cells.remove(cell_of(work[wrong], "apriori_candidates"))
    cell_of(
        work[hangs], "lift-answer"
    ).source = "import time\ndef lift(*args):\n    while True:\n        time.sleep(.1)"
    for name, notebook in work.items():
        nbformat.write(notebook, place(tmp_path, "submitted", name))
    handed_in = {path: path.read_bytes() for path in tmp_path.glob("course/submitted/*/*")}

    rows = marks(tmp_path, "--timeout", "15")
    assert {name: (row["total"], row["out of"], row["notes"]) for name, row in rows.items()} == {
        right: ("8", "8", ""),
        "'=1+1": ("3", "8", ""),
        hangs: ("7", "8", "1-frequent-itemsets: timed out in lift"),
    }
    assert rows[hangs]["1-frequent-itemsets/lift"] == "0"
    assert "smallest input" in place(tmp_path, "marked", wrong).read_text(encoding="utf-8")
    assert handed_in == {path: path.read_bytes() for path in tmp_path.glob("course/submitted/*/*")}
    assert main(["mark", str(tmp_path / "course")]) == 2  # the marks may have been corrected by hand


def test_work_that_cannot_be_marked_is_no_zero_and_stops_nobody(tmp_path, capsys):
    make(tmp_path, ["absent", "damaged", "dies"], SOURCES[0])
    place(tmp_path, "submitted", "absent", "renamed.ipynb").write_bytes(b"")
    place(tmp_path, "submitted", "damaged").write_bytes(b"%PDF")
    dies = load(place(tmp_path, "students", "dies"))
    dies.cells.insert(0, new_code_cell("import os; os._exit(1)"))
    nbformat.write(dies, place(tmp_path, "submitted", "dies"))
    rows = marks(tmp_path)
    assert [row["total"] for row in rows.values()] == ["0", "", ""]
    for row, note in zip(rows.values(), ["not handed in", "not a notebook", "its run failed"], strict=True):
        assert note in row["notes"]
    assert "NBGRADER_EXECUTION" not in os.environ  # or every later check in this process would raise
    assert "DeadKernelError" in (tmp_path / "course/marked/nbgrader.log").read_text(encoding="utf-8")
    assert "renamed.ipynb" in capsys.readouterr().out


def test_the_teaching_guides_tables_show_what_it_says():
    guide = (Path(__file__).parent.parent / "docs/teaching.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|[^|]+\| `([a-z ]+)`, (\d) \|[^|]+\| `([^`]+)` is `([^`]+)` \|$", guide, re.MULTILINE)
    assert len(rows) == guide.count("` is `") > 12
    for baskets, min_count, call, value in rows:
        db = rm.datasets.letters(baskets)
        assert eval(call, {"rm": rm, "db": db, "m": int(min_count)}) == eval(value), call
