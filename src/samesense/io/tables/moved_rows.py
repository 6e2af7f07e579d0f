"""Dropping and repeating a sheet's rows as a spreadsheet would. openpyxl adjusts no reference."""

import re
from bisect import bisect_left
from copy import copy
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


class MovedRows:
    """`lines` are the rows of `sheet` that are to follow row `header`, in place of `count` rows."""

    def __init__(self, sheet: Any, header: int, lines: list[int], count: int) -> None:
        self._sheet, self._header, self._lines, self._last = sheet, header, lines, header + count

    def move(self, results: Results) -> Results:
        """Move the rows and what refers to them. Gives those of the saved results that hold."""
        sheet, kept = self._sheet, Results()
        merges = [each for each in sheet.merged_cells if each.max_row > self._header]
        for merge in merges:
            sheet.unmerge_cells(merge.coord)
        rows = {row[0].row: list(row) for row in sheet.iter_rows(min_row=self._header + 1)}
        for merge in merges:
            for line, column in merge.left:
                if line in rows:
                    rows[line][column - 1] = sheet.cell(merge.min_row, column)
        sheet.delete_rows(self._header + 1, len(rows))
        for cell, result in results.items():
            if cell.parent is not sheet or cell.row <= self._header:
                self._adjust(cell, cell.row, result)
        heights = {
            line: sheet.row_dimensions.pop(line) for line in rows if line in sheet.row_dimensions
        }
        for new, old in enumerate(
            [*self._lines, *(n for n in rows if n > self._last)], self._header + 1
        ):
            sheet.append(cells := list(map(copy, rows[old])))
            if old in heights:
                sheet.row_dimensions[new] = copy(heights[old])
                sheet.row_dimensions[new].index = new
            for cell, before in zip(cells, rows[old], strict=True):
                cell.hyperlink = copy(cell.hyperlink)
                if before in results and self._adjust(cell, before.row, results[before]):
                    kept[cell] = results[before]
        for merge in merges:
            if ":" in (place := self._moved(merge.coord)) and len(set(place.split(":"))) > 1:
                sheet.merge_cells(place)
        self._move_ranges()
        return kept

    def _adjust(self, cell: Any, line: int, result: tuple[str, str | None]) -> bool:
        """Adjust a formula that stood in `line`. Tells whether its saved result still holds."""
        own = (line, cell.row) if cell.parent is self._sheet else None
        is_array = isinstance(cell.value, ArrayFormula)
        old = cell.value.text if is_array else cell.value
        if not isinstance(old, str):
            return False
        new, (kind, value) = self._moved(old, own), result
        if "#REF!" in new and "#REF!" not in old and value is not None:
            cell.value, cell.data_type = value, "s" if kind == "str" else kind
            place = f"{cell.parent.title}!{cell.coordinate}"
            log.warning(f"warning: {place} referred to a dropped row, so it now holds its result.")
            return False
        cell.value = ArrayFormula(self._moved(cell.value.ref, own), new) if is_array else new
        return all(
            each["sheet"] or each["bottom"] in (None, each["top"])
            for each in _REFERENCE.finditer(old)
        )

    def _move_ranges(self) -> None:
        sheet = self._sheet
        rules, sheet.conditional_formatting = (
            sheet.conditional_formatting,
            ConditionalFormattingList(),
        )
        for each in rules:
            for rule in each.rules if (cells := self._cells(each.sqref)) else ():
                rule.formula = [self._moved(formula, lenient=True) for formula in rule.formula]
                sheet.conditional_formatting.add(cells, rule)
        for other in sheet.parent.worksheets:
            for check in other.data_validations.dataValidation:
                own = (0, 0) if other is sheet else None
                check.sqref = self._cells(check.sqref) if own else check.sqref
                check.formula1 = check.formula1 and self._moved(check.formula1, own, lenient=True)
                check.formula2 = check.formula2 and self._moved(check.formula2, own, lenient=True)
        for owner in (sheet.parent, *sheet.parent.worksheets):
            for name in owner.defined_names.values():
                name.value = self._moved(name.value, None)
        for table in (sheet, *sheet.tables.values()):
            for part in (sheet.auto_filter,) if table is sheet else (table, table.autoFilter):
                if part is not None and part.ref:
                    part.ref, part.sortState = self._moved(part.ref, lenient=True), None
        sheet.print_area = self._moved(sheet.print_area, lenient=True) or None

    def _cells(self, ranges: Any) -> str:
        whole = (
            f"{each.coord}:{each.coord}" if ":" not in each.coord else each.coord for each in ranges
        )
        return " ".join(each for each in map(self._moved, whole) if each != "#REF!")

    def _moved(self, text: str, own: tuple[int, int] | None = (0, 0), lenient: bool = False) -> str:
        """`own` is the old and new row of the formula, and None if it is on another sheet.

        If `lenient`, a reference to a dropped row passes to the next one.
        """

        def moved(match: re.Match[str]) -> str:
            title = (match["sheet"] or "")[:-1].strip("'").replace("''", "'")
            if not match["top"] or not (
                title.lower() == self._sheet.title.lower() if title else own
            ):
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
        return (
            min(line - 1, self._header)
            + bisect_left(self._lines, line)
            + max(0, line - self._last - 1)
        )
