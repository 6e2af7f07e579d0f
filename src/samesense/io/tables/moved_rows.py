"""Dropping and repeating a sheet's rows as a spreadsheet would. openpyxl adjusts no reference."""

import re
from bisect import bisect_left
from copy import copy
from functools import partial
from typing import Any

from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.worksheet.formula import ArrayFormula

from samesense.io.tables.sheets import MAX_SHEET_ROWS, Results
from samesense.progress import log

# A reference to rows, perhaps on another sheet; or else a string or a name, to be passed over.
_REFERENCE = re.compile(
    r"(?<![\w.$])(?P<sheet>(?:'(?:[^']|'')+'|[\w.[\]]+)!)?(?P<left>\$?[A-Z]{1,3}\$?|\$?(?=\d+:))"
    r"(?P<top>\d+)(?:(?P<right>:\$?[A-Z]{0,3}\$?)(?P<bottom>\d+))?(?![\w(!])"
    r"""|"[^"]*"|'[^']*'|\[[^][]*]"""
)
# Empty cells this far right of the table move too. Some sheets are styled to their last column.
_MARGIN = 256
# For a formula that belongs to the sheet, but to no row of it.
_NO_ROW = (0, 0)


class MovedRows:
    """`lines` are the rows of `sheet` that are to follow row `header`, in place of `count` rows."""

    def __init__(self, sheet: Any, header: int, lines: list[int], count: int) -> None:
        self._sheet, self._header, self._lines, self._last = sheet, header, lines, header + count

    def move(self, width: int, results: Results) -> Results:
        """Move the rows and what refers to them. Gives those of the saved results that hold."""
        sheet, first, kept = self._sheet, self._header + 1, Results()
        merges = [each for each in sheet.merged_cells if each.max_row >= first]
        for merge in merges:
            sheet.unmerge_cells(merge.coord)
        found = sheet.iter_rows(first, max_col=min(sheet.max_column, width + _MARGIN))
        rows = dict(enumerate(map(list, found), first))
        for merge in merges:
            for line, column in (place for place in merge.left if place[0] in rows):
                rows[line][column - 1] = sheet.cell(merge.min_row, column)
        sheet.delete_rows(first, len(rows))
        for cell, result in results.items():
            if cell.parent is not sheet or cell.row < first:
                self._adjust(cell, cell.row, result)
        sizes = sheet.row_dimensions
        heights = {line: sizes.pop(line) for line in rows if line in sizes}
        for new, old in enumerate(self._lines + [n for n in rows if n > self._last], first):
            sheet.append(cells := list(map(copy, rows[old])))
            if old in heights:
                sizes[new] = copy(heights[old])
                sizes[new].index = new
            for cell, before in zip(cells, rows[old], strict=True):
                cell.hyperlink = copy(cell.hyperlink)
                if before in results and self._adjust(cell, before.row, results[before]):
                    kept[cell] = results[before]
        for place in self._cells(merges):
            if len(set(place.split(":"))) > 1:
                sheet.merge_cells(place)
        self._move_ranges()
        return kept

    def _adjust(self, cell: Any, line: int, result: tuple[str, str | None]) -> bool:
        """Adjust a formula that stood in `line`. Tells whether its saved result still holds."""
        own = (line, cell.row) if cell.parent is self._sheet else None
        is_array = isinstance(cell.value, ArrayFormula)
        if not isinstance(old := cell.value.text if is_array else cell.value, str):
            return False
        new, (kind, value) = self._moved(old, own), result
        if "#REF!" in new and "#REF!" not in old and value is not None:
            cell.value, cell.data_type = value, "s" if kind == "str" else kind
            place = f"{cell.parent.title}!{cell.coordinate}"
            log.warning(f"warning: {place} referred to a dropped row, so it now holds its result.")
            return False
        cell.value = ArrayFormula(self._moved(cell.value.ref, own), new) if is_array else new
        ranges = (each for each in _REFERENCE.finditer(old) if each["right"] and not each["sheet"])
        return all(each["top"] == each["bottom"] for each in ranges)

    def _move_ranges(self) -> None:
        sheet, book, moved = self._sheet, self._sheet.parent, partial(self._moved, lenient=True)
        rules = sheet.conditional_formatting
        sheet.conditional_formatting = ConditionalFormattingList()
        for each in rules:
            for rule in each.rules if (cells := self._cells(each.sqref)) else ():
                rule.formula = list(map(moved, rule.formula))
                sheet.conditional_formatting.add(" ".join(cells), rule)
        for other in book.worksheets:
            own = _NO_ROW if other is sheet else None
            for check in other.data_validations.dataValidation:
                check.sqref = " ".join(self._cells(check.sqref)) if own else check.sqref
                check.formula1 = check.formula1 and moved(check.formula1, own)
                check.formula2 = check.formula2 and moved(check.formula2, own)
        for owner in (book, *book.worksheets):
            for name in owner.defined_names.values():
                name.value = self._moved(name.value, None)
        tables = list(sheet.tables.values())
        for part in (sheet.auto_filter, *tables, *(table.autoFilter for table in tables)):
            if part is not None and part.ref:
                part.ref, part.sortState = moved(part.ref), None
        sheet.print_area = moved(sheet.print_area) or None

    def _cells(self, ranges: Any) -> list[str]:
        """Where these cells will be. A single one becomes a range, as its row may be repeated."""
        corners = (each.coord.split(":") for each in ranges)
        moved = (self._moved(f"{each[0]}:{each[-1]}") for each in corners)
        return [each for each in moved if each != "#REF!"]

    def _moved(
        self, text: str, own: tuple[int, int] | None = _NO_ROW, lenient: bool = False
    ) -> str:
        """`own` is the old and new row of the formula, and None if it is on another sheet.

        If `lenient`, a reference to a dropped row passes to the next one.
        """

        def moved(match: re.Match[str]) -> str:
            title = (match["sheet"] or "")[:-1].strip("'").replace("''", "'")
            is_here = title.lower() == self._sheet.title.lower() if title else own
            if not (match["top"] and is_here):
                return match[0]
            top, bottom = int(match["top"]), int(match["bottom"] or match["top"])
            if own and top == bottom == own[0]:
                top = bottom = own[1]
            else:
                top, bottom = self._above(top) + 1, min(self._above(bottom + 1), MAX_SHEET_ROWS)
            if top > bottom and not lenient:
                return "#REF!"
            # A table needs a row below its header, even an empty one.
            bottom += not self._lines and bottom == self._header < int(match["bottom"] or 0)
            end = f"{match['right']}{max(top, bottom)}" if match["right"] else ""
            return f"{match['sheet'] or ''}{match['left']}{top}{end}"

        return _REFERENCE.sub(moved, text)

    def _above(self, line: int) -> int:
        """How many rows will stand above what is now this one."""
        below_the_table = max(0, line - self._last - 1)
        return min(line - 1, self._header) + bisect_left(self._lines, line) + below_the_table
