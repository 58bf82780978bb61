"""The names in a roster, as a spreadsheet or a course site saves it."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.core.decoding import decode
from arena.core.errors import UsageError, suggest
from arena.records.limits import MIB
from arena.records.settings import Say

MAX_BYTES = 5 * MIB

_TOP = 20  # The rows in which to look for the header.
_SAMPLE_LINES = 200
_WHOLE_NAMES = ("name", "fullname", "studentname", "student", "member", "membername", "team", "teamname")
_GIVEN_NAMES = ("firstname", "givenname", "forename", "first")
_FAMILY_NAMES = ("lastname", "surname", "familyname", "last")
_OTHER_NAMES = ("names", "students", "members", "username", "login", "email", "emailaddress")
_HEADERS = {*_WHOLE_NAMES, *_GIVEN_NAMES, *_FAMILY_NAMES, *_OTHER_NAMES}
_IDENTIFIES = re.compile(r"(\b|_)(id|login|user ?name|e-?mail|student (number|no))(\b|_)", re.IGNORECASE)
# Only its own text tells such a row from that of a student without an ID.
_NO_STUDENT = re.compile(
    r"```|~~~|#\s|[\W_]+$|((grand |sub)?totals?|average|date|points( possible)?)\s*([:,\d]|$)", re.IGNORECASE
)
_CANVAS_TEST_STUDENT = {"Student, Test", "Test Student"}
_SAVE_AS_CSV = "save it as CSV from your spreadsheet"


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def text(self, columns: Sequence[int]) -> str:
        return " ".join(filter(None, (self.cells[index] for index in columns if index < len(self.cells))))

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def read_class_list(path: Path, column: str | None, say: Say) -> list[str]:
    """In the file's order. `column` is a header, or a column's number if there is none."""
    everything = _rows(_text(path), path)
    kept = [row for row in everything if _is_header(row, column) or not _reads_as_no_student(row)]
    rows = _from_the_header(kept, column)
    if not rows:
        raise UsageError(f"{path} holds no names; put one on each row")
    columns, has_header = _name_columns(rows, column, path)
    ids = [index for index, title in enumerate(rows[0].cells) if has_header and _IDENTIFIES.search(title)]
    below = {row.line: row for row in everything if row.line > rows[0].line and _has_id(row, ids)}
    below |= {row.line: row for row in rows[has_header:]}
    students = _students(sorted(below.values()), ids, columns, path)
    if not students:
        raise UsageError(f"{path} has a header and no names; put one on each row below it")
    used = {row.line for row in (rows[0], *students)}
    for row in everything:
        if row.line not in used:
            say(f"Passed over line {row.line} of {path}, as no student: {', '.join(row.filled)[:60]!r}")
    return [row.text(columns) for row in students]


def _reads_as_no_student(row: _Row) -> bool:
    return bool(_NO_STUDENT.match(",".join(row.filled)))


def _has_id(row: _Row, ids: Sequence[int]) -> bool:
    """A row of totals may have its title in that column."""
    return bool(row.text(ids)) and not _NO_STUDENT.fullmatch(row.text(ids))


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}; give --csv a roster's path") from None
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook; {_SAVE_AS_CSV}")
    if len(content) > MAX_BYTES:
        raise UsageError(f"{path} is larger than {MAX_BYTES // MIB} MiB; keep only the column of names")
    if "\0" in (text := decode(content)) or (content and not text):
        raise UsageError(f"{path} is not plain text; {_SAVE_AS_CSV}")
    return text


def _rows(text: str, path: Path) -> list[_Row]:
    """Those with anything in them."""
    from clevercsv import Sniffer  # It takes a while to load.

    lines = io.StringIO(text, newline=None).readlines()
    dialect = Sniffer().sniff("".join(lines[:_SAMPLE_LINES]), delimiters=[",", ";", "\t", "|"])
    reader = csv.reader(lines, delimiter=(dialect and dialect.delimiter) or ",", skipinitialspace=True)
    try:
        found = [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        raise UsageError(f"line {reader.line_num} of {path} is no CSV ({error}); {_SAVE_AS_CSV}") from None
    for line, cells in found:
        if any("\n" in cell for cell in cells) and text.count('"') % 2:
            raise UsageError(f"a quotation mark before line {line} of {path} is never closed; close it")
    rows = (_Row(line, [" ".join(cell.split()) for cell in cells]) for line, cells in found)
    return [row for row in rows if row.filled]


def _from_the_header(rows: list[_Row], column: str | None) -> list[_Row]:
    """An export may put the course and the date above it."""
    headers = [index for index, row in enumerate(rows[:_TOP]) if _is_header(row, column)]
    if wide := [index for index in headers if len(rows[index].filled) > 1]:
        return rows[max(wide, key=lambda index: len(rows[index].filled)) :]  # A title may look like one too.
    # Further down, only a word that is nobody's name may be taken for the header of a lone column.
    headers = [index for index in headers if not index or "name" in _key(rows[index].filled[0])]
    rows = rows[headers[-1] :] if headers else rows
    if headers and len(rows[0].cells) == 1:  # Its names may be like "Li, Bo", unquoted.
        return [_Row(row.line, [", ".join(row.filled)]) for row in rows]
    return rows


def _is_header(row: _Row, column: str | None) -> bool:
    keys = map(_key, row.filled)
    return any(key in _HEADERS or (key and key == _key(column or "") and not key.isdecimal()) for key in keys)


def _name_columns(rows: Sequence[_Row], column: str | None, path: Path) -> tuple[list[int], bool]:
    """The columns that make up a name, and whether the first row is a header."""
    header = rows[0].cells
    keys = list(map(_key, header))

    def first_of(wanted: Sequence[str]) -> list[int]:
        return [keys.index(key) for key in wanted if key in keys][:1]

    if column is not None:
        if found := first_of([_key(column)]):
            return found, True
        if column.strip().isdecimal() and 1 <= int(column) <= len(header):
            return [int(column) - 1], False
        raise UsageError(f"{path} has no column {column!r}; {suggest(column, map(str.lower, header))}")
    given, family = first_of(_GIVEN_NAMES), first_of(_FAMILY_NAMES)
    both = given + family if given and family else []
    if found := first_of(_WHOLE_NAMES) or both or first_of(_OTHER_NAMES) or given or family:
        return found, True
    filled = {index for row in rows for index, cell in enumerate(row.cells) if cell}
    if len(filled) == 1:
        return list(filled), False
    raise UsageError(
        f"no column of {path} is headed `name`; its first row is {', '.join(header[:8])}. Give --column the "
        "header of the names, or their column's number if there is no header"
    )


def _students(rows: Sequence[_Row], ids: Sequence[int], names: Sequence[int], path: Path) -> list[_Row]:
    """A student's row has a name, and an ID, a login or an e-mail address if most rows have one."""
    rows = [row for row in rows if _CANVAS_TEST_STUDENT.isdisjoint(row.cells)]
    if 2 * sum(bool(row.text(ids)) for row in rows) >= len(rows):
        rows = [row for row in rows if row.text(ids)]
        if nameless := next((row for row in rows if not row.text(names)), None):
            raise UsageError(f"line {nameless.line} of {path} has no name; fill it in, or delete that row")
    return [row for row in rows if row.text(names)]


def _key(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())
