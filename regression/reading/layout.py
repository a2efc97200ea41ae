"""Decides which lines of a grid are names and which are data, and accounts for all the rest."""

import re

import numpy as np

from regression.errors import InputError
from regression.reading.choices import FileChoices, line_spans
from regression.reading.grid import Grid
from regression.reading.header import RULE, Header, find_header, name_columns
from regression.reading.profile import COMMENT, Profile, content_of
from regression.reading.rows import (
    are_row_names,
    find_asides,
    find_end,
    find_ragged,
    find_swallowed,
)
from regression.reading.stacks import find_tables, main_table
from regression.reading.summaries import ANY, cue_in
from regression.reading.wording import count, decision, remedy
from regression.table import Decision, Remedy, Rows

# A link names at most this many lines.
MOST_NAMED_LINES = 100
# Beyond this share of rows with the wrong number of fields, the file itself is misunderstood.
MOST_RAGGED = 0.2


class NoTable(InputError):
    """There is nothing here to read, though another sheet may have something."""


class Layout:
    def __init__(self, grid: Grid, choices: FileChoices) -> None:
        if not len(grid):
            raise NoTable("There is no table here: every cell is empty.")
        self.grid, self.choices = grid, choices
        self.decisions: list[Decision] = list(grid.decisions)
        # The rows left out between the first row of data and the last, by the reason.
        self.skipped: dict[str, Rows] = {}
        # Why the file should not be opened unless the user insists.
        self.complaint = ""
        self.lacks_first_name = False
        whole = self.profile = Profile.of(grid, range(len(grid)))
        wordy = np.empty(0, np.intp) if grid.declared else whole.rows_without_values(grid)
        self.tables = [range(len(grid))] if grid.declared else find_tables(grid, whole, wordy)
        part = self._choose_table()
        if len(self.tables) > 1:
            self.profile = Profile.of(grid, part)
            wordy = (
                wordy
                if self.profile.valued == whole.valued
                else self.profile.rows_without_values(grid)
            )
        self.header = self._find_header(part)
        self.names, self.units = name_columns(grid, self.header, self.profile)
        self.rows = self._find_span(part)
        self._align_names()
        self._skip_rows(wordy)

    def skip(self, rows: Rows, why: str, *more: Remedy) -> None:
        if len(rows := rows[np.isin(rows, self.rows)]) not in (0, len(self.rows)):
            keep = self.skipping("Keep as data", list(self.skipped.values()))
            self.skipped[why] = rows
            self.rows = self.rows[~np.isin(self.rows, rows)]
            self.decisions.append(self.left_out(rows, why, keep, *more))

    def cue(self, row: int) -> str:
        """What suggests, before any arithmetic, that one of `rows` is a summary."""
        profile, index = self.profile, self.rows[row]
        if named := max(cue_in(column[index]) for column in self.grid.columns[:3]):
            return named
        first = (profile.used or [0])[0]
        content = content_of(self.grid.columns[first][index])
        is_usual = sum(content_of(other[first]) == content for other in profile.sample) > max(
            3, len(profile.sample) / 2
        )
        return (
            ""
            if is_usual
            or content in ("value", "missing")
            or (content == "text" and first not in profile.valued)
            else ANY
        )

    def leave_out_summaries(self, sure: list[int], doubtful: list[int]) -> None:
        """Both are positions among `rows`. The doubtful are kept, and asked about."""
        rows, choices, found = self.rows, self.choices, np.array(sure, dtype=np.intp)
        why = "whose numbers summarise other rows"
        near = (
            range(len(rows))
            if len(rows) < 2000
            else [*range(20), *range(len(rows) - 20, len(rows))]
        )
        labelled = [
            row for row in near if cue_in(self.grid.columns[0][rows[row]]).startswith(("sum", "me"))
        ]
        doubtful = doubtful + (labelled if len(labelled) <= max(2, len(near) / 5) else [])
        if sure and len(rows) - sure[-1] <= min(6, len(rows) / 3):
            doubtful += range(sure[-1], len(rows))
        at_top = found[found == np.arange(len(found))]
        at_end = found[found == np.arange(len(rows) - len(found), len(rows))]
        for edge, key, outermost in ((at_top, "first", rows[0]), (at_end, "last", rows[-1])):
            if len(edge) and not getattr(choices, key):
                keep = remedy("Keep as data", key, self.line(outermost))
                self.decisions.append(self.left_out(rows[edge], why, keep))
                self.rows = self.rows[~np.isin(self.rows, rows[edge])]
        if choices.skip:
            return
        self.skip(rows[np.setdiff1d(found, [*at_top, *at_end])], why)
        kept = rows[np.setdiff1d(np.array(doubtful, dtype=np.intp), found)]
        if 0 < len(kept) < min(len(self.rows), MOST_NAMED_LINES / 2):
            skipped = list(self.skipped.values())
            text = f"Kept {self.grid.describe(kept)}. Is such a line a summary of others?"
            answers = (
                self.skipping("Leave out", [kept, *skipped]),
                self.skipping("It is data", skipped),
            )
            self.decisions.append(decision(text, *answers))

    def skipping(self, label: str, rows: list[Rows]) -> Remedy:
        lines = np.sort(self.grid.lines[np.concatenate([np.empty(0, np.intp), *rows])]).tolist()
        is_short = 0 < len(lines) <= MOST_NAMED_LINES
        return remedy(label, "skip", ",".join(map(str, lines)) if is_short else "none")

    def left_out(self, rows: Rows | range, why: str, *remedies: Remedy) -> Decision:
        text = f"Left out {count(len(rows), 'line')} {why}: {self.grid.describe(rows)}."
        return decision(text, *remedies)

    def line(self, row: int) -> int:
        return int(self.grid.lines[row])

    def _rows_on(self, first: int, last: int) -> range:
        return range(*np.searchsorted(self.grid.lines, [first, last + 1]).tolist())

    def _choose_table(self) -> range:
        grid, tables, asked = self.grid, self.tables, self.choices.table
        self.table = 0
        if asked == "all" or (len(tables) == 1 and not asked):
            return range(len(grid))
        if asked:
            if asked not in map(str, range(1, len(tables) + 1)):
                raise InputError(
                    f"There is no table {asked}: the file has {count(len(tables), 'table')}."
                )
            self.table = int(asked) - 1
        elif line := (line_spans(self.choices.header) or [(self.choices.first, 0)])[0][0]:
            self.table = max(i for i, t in enumerate(tables) if not i or self.line(t.start) <= line)
        else:
            self.table = main_table(grid, tables)
        part, other = tables[self.table], (self.table + 1) % len(tables)
        if not asked and not self.choices.last:
            text = (
                f"The file holds {len(tables)} tables, one under another. Only table "
                f"{self.table + 1} is read: lines {self.line(part[0])} to {self.line(part[-1])}."
            )
            heads = [{tuple(grid.row(i)) for i in t[:5]} for t in (part, tables[other])]
            joined = [remedy("Join them", "table", "all")] if heads[0] & heads[1] else []
            self.decisions.append(
                decision(text, remedy(f"Use table {other + 1}", "table", other + 1), *joined)
            )
        return part

    def _find_header(self, part: range) -> Header:
        grid, asked = self.grid, self.choices.header
        if spans := line_spans(asked):
            if not (rows := self._rows_on(spans[0][0], spans[-1][1])) or len(rows) > 20:
                raise InputError(
                    f"The names cannot be taken from line {asked}: choose 1 to 20 filled lines."
                )
            return Header(rows)
        header = Header(range(1), 0) if grid.declared else find_header(grid, part, self.profile)
        if asked:
            start = header.rows.start if header.main is None else header.main
            return Header(range(start, start))
        if header.main is None:
            line = self.line(header.rows.start)
            text = "No line looks like names, so the columns are numbered."
            self.decisions.append(
                decision(text, remedy(f"Take names from line {line}", "header", line))
            )
            return header
        names = grid.row(header.main)
        is_comment = self.profile.is_comment(names) and (grid.separator == " " or len(names[0]) > 1)
        if is_comment or (self.profile.among_values(names, "value") and not grid.declared):
            text = f"The names are taken from {grid.describe([header.main])}."
            self.decisions.append(decision(text, remedy("There are no names", "header", "none")))
        if more := [
            i for i in header.rows if i != header.main and not all(map(RULE.fullmatch, grid.row(i)))
        ]:
            line = self.line(header.main)
            text = f"Besides line {line}, the header takes in {grid.describe(more)}."
            self.decisions.append(decision(text, remedy(f"Use only line {line}", "header", line)))
        return header

    def _find_span(self, part: range) -> Rows:
        grid, first, last, top = self.grid, self.choices.first, self.choices.last, self.header.rows
        start = max(top.stop, self._rows_on(first, first).start)
        if first and not top:
            start = self._rows_on(first, first).start
        stop = self._rows_on(last, last).stop if last else part.stop
        if start >= stop:
            if first or last:
                raise InputError("There are no rows of data between the first line and the last.")
            raise NoTable(f"There are no rows of data under {grid.describe([start - 1])}.")
        if top.start > part.start and not (self.choices.header or first):
            line = self.line(part.start)
            other = (
                remedy(f"Take names from line {line}", "header", line)
                if top
                else remedy("Keep as data", "first", line)
            )
            self.decisions.append(
                self.left_out(range(part.start, top.start), "above the table", other)
            )
        end = stop if last or grid.declared else find_end(grid, self.profile, range(start, stop))
        if end < stop:
            keep = remedy("Keep as data", "last", self.line(stop - 1))
            self.decisions.append(self.left_out(range(end, stop), "below the table", keep))
        return np.arange(start, end)

    def _align_names(self) -> None:
        """Puts the names over their own columns, and finds how many fields a row should have."""
        grid, rows, names = self.grid, self.rows, self.names
        self.width = usual = int(np.median(grid.widths[rows]))
        if not grid.separator or not self.header.rows:
            return
        self.width = int(grid.widths[self.header.rows].max())
        if grid.separator == " " and COMMENT.match(names[0]) and usual == self.width - 1:
            self.names, self.width = [*names[1:], ""], usual
        elif re.match(r"# \w+$", names[0]):
            names[0] = names[0][2:]
        elif self.choices.rownames and (grid.widths[rows] == self.width + 1).mean() > 0.75:
            # R's write.table gives the column of row names no field in the header.
            is_filled = any(content_of(row[self.width]) != "empty" for row in self.profile.sample)
            is_like_r = self.width in self.profile.valued or grid.separator != ","
            if is_filled and are_row_names(grid.columns[0].take(rows), is_declared=is_like_r):
                self.names, self.units = ["", *names[:-1]], ["", *self.units[:-1]]
                self.width, self.lacks_first_name = self.width + 1, True
                text = "There is one name too few, so the first column is taken for row names."
                self.decisions.append(decision(text, remedy("Name it instead", "rownames", 0)))

    def _skip_rows(self, wordy: Rows) -> None:
        grid, asked = self.grid, self.choices.skip
        if asked:
            named = np.zeros(len(grid), dtype=bool)
            for first, last in line_spans(asked):
                span = self._rows_on(first, last)
                named[span.start : span.stop] = True
            if named[self.rows].all():
                raise InputError(f"No rows are left after skipping lines {asked[:60]}.")
            self.rows = self.rows[~named[self.rows]]
        if asked or grid.declared:
            return
        asides = find_asides(grid, self.profile, self.header, self.rows, wordy)
        for why, found in asides.items():
            before = self.rows[self.rows < found.min(initial=len(grid))]
            end = [
                remedy(f"End at line {self.line(row)}", "last", self.line(row))
                for row in before[-1:]
            ]
            self.skip(found, why, *end)
        if not grid.separator:
            return
        ragged = find_ragged(grid, self.profile, self.rows, self.width)
        if len(ragged) > MOST_RAGGED * len(self.rows):
            self.complaint = (
                f"The table has {count(self.width, 'column')}, but {grid.describe(ragged[:1])} has "
                f"{count(int(grid.widths[ragged[0]]), 'field')}. "
                "Put quotes around values that hold the separator."
            )
        self.skip(ragged, f"whose values do not fit the {count(self.width, 'column')}")
        if swallowed := find_swallowed(grid, self.width):
            text = f"One cell of {grid.describe(swallowed)} holds what looks like more rows."
            self.decisions.append(decision(f"{text} Check the file for stray quotation marks."))
        widths = grid.widths[self.rows]
        long = self.rows[widths > self.width]
        if len(long):
            long = long[
                [
                    any(cells)
                    for cells in zip(
                        *(c.take(long) for c in grid.columns[self.width :]), strict=True
                    )
                ]
            ]
        short: Rows = self.rows[widths < min(self.width, np.median(widths))]
        for rows, fault in ((long, "has more fields than there are names"), (short, "ends early")):
            if len(rows):
                text = f"A row is kept where it {fault}: {grid.describe(rows)}."
                few = len(rows) <= MOST_NAMED_LINES / 2 and len(rows) < len(self.rows)
                offer = [self.skipping("Leave out", [rows, *self.skipped.values()])] if few else []
                self.decisions.append(decision(text, *offer))
