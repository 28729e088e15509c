"""A roster in an .xlsx workbook, as the text that its sheet would be saved as."""

import csv
import io
import itertools
import warnings
from typing import Any

from tableumpire.board.inputs import limits
from tableumpire.board.inputs.errors import BadInput
from tableumpire.rules.scenarios.roster_file import MOST_COLUMNS, is_header

# Formatting can run on for a million empty rows.
_MOST_ROWS = 5 * limits.PIECES


def sheet_as_csv(data: bytes, name: str) -> tuple[str, tuple[str, ...]]:
    """The first sheet that has a roster's header, and a warning if there are more."""
    # It takes a quarter of a second to load, which no other command should pay.
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            sheets = {sheet.title: _cells(sheet) for sheet in book.worksheets}
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise BadInput(f"{name}: is a workbook that cannot be read. Save it again, or as CSV.") from None
    first, *others = [title for title, rows in sheets.items() if any(map(is_header, rows))] or [*sheets, ""][
        :1
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(sheets.get(first, []))
    return text.getvalue(), tuple(
        f'{name}: only "{first}" was read, not the sheet "{each}".' for each in others
    )


def _cells(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()
    rows = itertools.islice(sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True), _MOST_ROWS)
    return [["" if cell is None else str(cell) for cell in row] for row in rows]
