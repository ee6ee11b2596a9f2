"""Class lists, as people save them."""

import csv
import io
import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

NAME = re.compile(r"((full|first|last|given|family|student|sur|fore)[ _]?)?names?|students?|(pr[ée])?nom", re.I)
ID = re.compile(r"(student[ _]?)?(id|number)( number)?|e-?mail( address)?|username|login", re.I)


class Student(NamedTuple):
    """The seed and the folder depend on this student alone, so a list can grow or be sorted."""

    name: str
    id: str = ""

    @property
    def seed(self) -> int:
        return int.from_bytes(sha256(f"{self.name}\n{self.id}".encode()).digest()[:4])

    @property
    def folder(self) -> str:
        """Safe on any system, and different for names that differ only by case or punctuation."""
        return "-".join([*re.findall(r"\w+", self.name.lower()[:40]), f"{self.seed:08x}"])


def read_class(path: Path) -> list[Student]:
    """One name a line, or a table whose first row names its columns."""
    data = path.read_bytes()
    try:
        text = data.decode("utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text; save the class list as “CSV UTF-8”") from None
    text = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text))
    delimiter = "\t" if path.suffix.lower() == ".txt" else max(",;\t", key=text.strip().partition("\n")[0].count)
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
        rows = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: the quotation marks do not pair up ({error})") from None
    head = rows[0][1] if rows else []
    names, ids = ([i for i, cell in enumerate(head) if heading.fullmatch(cell)] for heading in (NAME, ID))
    if names or ids:
        del rows[0]
    elif any(any(row[1:]) for _, row in rows):
        raise ValueError(f"{path} has several columns: head the names with “name”, or list one a line in a .txt file")
    lines: dict[Student, int] = {}
    for line, row in rows:
        if names or ids:
            if any(row[len(head) :]):
                raise ValueError(f"{path}, line {line}: more cells than headings; put a name with a comma in quotes")
            row += [""] * len(head)
            student = Student(
                " ".join(row[i] for i in names or ids[:1]).strip(), next((row[i] for i in ids if row[i]), "")
            )
        else:
            student = Student(row[0])
        if not student.name:
            raise ValueError(f"{path}, line {line}: there is no name")
        if lines.setdefault(student, line) != line:
            twice = f"lines {lines[student]} and {line} are both {student.name!r}"
            raise ValueError(f"{path}: {twice}; tell them apart by name, or in a column headed “id”")
    if not lines:
        raise ValueError(f"{path} lists no student")
    return list(lines)
