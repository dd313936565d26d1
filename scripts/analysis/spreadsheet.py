"""Reads a CSV file as radixlab wrote it, or as a spreadsheet or R saved it again."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, zip_longest
from pathlib import Path

from .errors import InputError

MOST_BYTES = 64 << 20
HEADER_WITHIN_ROWS = 50
SEPARATORS = ",;\t|"
# A spreadsheet shows a long number as 1.23457E+11. Six digits are plenty for a time, and not for a count.
LEAST_DIGITS_OF_A_TIME = 6
EMPTY_IN_R = "NA"

SPACED = re.compile(r"(?<=\d)[ '\u00a0\u202f\u2019](?=\d{3}(?!\d))")
GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{point}]\d+)?") for mark, point in (",.", ".,")
}
AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
PLAIN = re.compile(r"\+?\d{1,20}(?:[.,]\d{0,20})?(?:[eE][+-]?\d{1,2})?", re.ASCII)
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def printable(text: str) -> str:
    """A file's name need not be UTF-8. Such bytes are shown as \\xe9, so that two names stay two."""
    return CONTROL.sub(" ", text.encode(errors="surrogateescape").decode(errors="backslashreplace"))


@dataclass(frozen=True)
class Record:
    """One row, by column name. Its errors name the file and the line."""

    where: str
    cells: dict[str, str]
    group_mark: str  # the thousands separator that this file is seen to use, if any
    saved_by_r: bool  # R writes 100000 as 1e+05, and never drops a digit to do so

    def fail(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")

    def _cell(self, column: str) -> str:
        cell = self.cells.get(column, "")
        return "" if cell == EMPTY_IN_R else cell

    def text(self, column: str) -> str:
        """The cell, less the apostrophe that keeps a spreadsheet from running it as a formula."""
        cell = self._cell(column)
        return cell[1:] if cell[:2] in ("'=", "'+", "'-", "'@", "''") else cell

    def name(self, column: str) -> str:
        name = self.text(column) or self.cells.get(column, "")  # a sort or a file may be called NA
        if not name:
            raise self.fail(f"{column} is empty")
        if name in ("#NAME?", "#VALUE!", "#REF!"):
            raise self.fail(f"{column} is {name}: a spreadsheet took the name for a formula")
        return name

    def word(self, column: str, words: Sequence[str]) -> str:
        word = self.name(column).lower()
        if word not in words:
            raise self.fail(f"{column} is {self.name(column)!r}, not one of {', '.join(words)}")
        return word

    def required_count(self, column: str) -> int:
        count = self.count(column)
        if count is None:
            raise self.fail(f"{column} is empty")
        return count

    def number(self, column: str) -> float | None:
        value = self._decimal(column, LEAST_DIGITS_OF_A_TIME)
        return None if value is None else float(value)

    def rough_number(self, column: str) -> float | None:
        value = self._decimal(column, 1)
        return None if value is None else float(value)

    def count(self, column: str) -> int | None:
        value = self._decimal(column, None)
        if value is not None and value != int(value):
            raise self.fail(f"{column} is {self.cells[column]!r}, which is not a whole number")
        return None if value is None else int(value)

    def _decimal(self, column: str, enough_digits: int | None) -> Decimal | None:
        cell = self._cell(column)
        if not cell:
            return None
        advice = "save the column as plain numbers, or use the file that radixlab wrote"
        digits = SPACED.sub("", cell)
        if self.group_mark and GROUPED[self.group_mark].fullmatch(digits):
            digits = digits.replace(self.group_mark, "")
        elif not self.group_mark and AMBIGUOUS.fullmatch(digits):
            raise self.fail(f"{column} is {cell!r}, which could be a fraction or thousands; {advice}")
        if not PLAIN.fullmatch(digits):
            raise self.fail(f"{column} is {cell!r}, which is not a number of zero or more")
        value = Decimal(digits.replace(",", "."))
        _, kept, exponent = value.as_tuple()
        may_be_rounded = value and int(exponent) > 0 and not (self.saved_by_r and "e" in digits)
        if may_be_rounded and (enough_digits is None or len(kept) < enough_digits):
            raise self.fail(f"{column} is {cell!r}: a spreadsheet has rounded it; {advice}")
        return value


def read_records(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Record]:
    """The rows under the header that has the required columns. Neither those nor the optional ones may come
    twice; other columns are carried along."""
    text = _read_text(path)
    separator, header_line, header = _find_header(path, text, required)
    for name in (*required, *optional):
        if header.count(name) > 1:
            raise InputError(f"{path}: line {header_line}: the header has the column {name} twice")
    rows = [(line, row) for line, row in _rows(path, text, separator) if line > header_line and any(row)]
    cells = [cell for _, row in rows for cell in row]
    mark, saved_by_r = _group_mark(cells), EMPTY_IN_R in cells
    records = []
    for line, row in rows:
        if any(row[len(header) :]):
            raise InputError(f"{path}: line {line}: {len(row)} cells under a header of {len(header)}")
        if _column_names(row) != header:  # files joined end to end repeat their header
            named = dict(zip_longest(header, row[: len(header)], fillvalue=""))
            records.append(Record(f"{path}: line {line}", named, mark, saved_by_r))
    return records


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: larger than the limit of {MOST_BYTES >> 20} MiB")
    return data.decode("utf-8-sig", errors="surrogateescape")


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, [printable(cell).strip() for cell in row]
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: not CSV in UTF-8 ({error})") from None


def _column_names(row: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.lower()) for cell in row]


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    candidates = [
        (separator, line, _column_names(row))
        for separator in SEPARATORS
        for line, row in islice(_rows(path, text, separator), HEADER_WITHIN_ROWS)
    ]
    if not candidates:
        raise InputError(f"{path}: the file is empty")
    separator, line, header = max(candidates, key=lambda found: len(set(found[2]) & set(required)))
    missing = [name for name in required if name not in header]
    if len(missing) > len(required) / 2:
        raise InputError(f"{path}: no header row with the columns {', '.join(required)}; is it CSV in UTF-8?")
    if missing:
        raise InputError(f"{path}: line {line}: the header has no column {', '.join(missing)}")
    return separator, line, header


def _group_mark(cells: list[str]) -> str:
    """A cell such as 1,048,576 settles what 1,024 means in the same file."""
    for mark, pattern in GROUPED.items():
        if any(mark in cell and pattern.fullmatch(cell) and not AMBIGUOUS.fullmatch(cell) for cell in cells):
            return mark
    return ""
