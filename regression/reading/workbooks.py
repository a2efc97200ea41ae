"""Excel and OpenDocument workbooks."""

import io

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from regression.errors import InputError
from regression.reading.body import Body, NoTable, body_of
from regression.reading.columns import guess_kind
from regression.reading.extents import check_archive, check_extent
from regression.reading.grid import grid_of
from regression.reading.stored import as_text
from regression.reading.wording import listing, quote


def read_workbook(data: bytes, sheet: str | None) -> tuple[Body, str, tuple[str, ...]]:
    """The table, its sheet's name and the names of all sheets."""
    workbook = _open(data)
    sheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = tuple(s.name for s in sheets)
    if not sheet:
        visible_first = sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)
        return *_first_table(workbook, [s.name for s in visible_first]), names
    if sheet not in names:
        choice = f" It has {listing(names, quote)}." if names else ""
        raise InputError(f"The workbook has no sheet named {quote(sheet)}.{choice}")
    return _read(workbook, sheet), sheet, names


def _open(data: bytes) -> CalamineWorkbook:
    if data.startswith(b"PK"):
        check_archive(data)
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.") from error


def _first_table(workbook: CalamineWorkbook, names: list[str]) -> tuple[Body, str]:
    """Passes over cover sheets, unless there is nothing better."""
    fallback = None
    for name in names:
        try:
            body = _read(workbook, name)
        except NoTable:
            continue
        if _has_numbers(body):
            return body, name
        fallback = fallback or (body, name)
    if fallback is None:
        raise InputError("No sheet of the workbook holds a table.")
    return fallback


def _has_numbers(body: Body) -> bool:
    columns = [cells for cells in body.columns.values() if sum(map(bool, cells.texts())) > 1]
    return len(columns) > 1 and any(guess_kind(cells) == "number" for cells in columns)


def _read(workbook: CalamineWorkbook, name: str) -> Body:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        raise NoTable(f"The sheet {quote(name)} is empty.")
    check_extent(sheet.height, sheet.width)
    return body_of(grid_of([as_text(cell) for cell in row] for row in sheet.iter_rows()))
