"""A sheet's cells as results: similarities, ages, queries and labels."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, groupby, pairwise
from typing import Any, cast
from unicodedata import normalize

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import names
from freshness.reading.cells import Numbers, each, is_blank, sample, texts
from freshness.reading.moments import Calendar, Moments
from freshness.reading.raw_table import Skipped
from freshness.reading.read_options import INPUT_FORMATS
from freshness.reading.report import DateRange, Reading
from freshness.reading.roles import Roles
from freshness.results import DateField, Layout, Results, Storage, take
from freshness.values.dates import TICKS, to_iso
from freshness.values.durations import DAY
from freshness.values.scores import KIND_LABELS, score_kind

_COMPUTED = ("rank", "original_rank", "factor", "adjusted")
_VECTOR = re.compile(r"[\[{]\s*(?:-?\d\.[\de+-]++[,\s]++){15}")
_MOMENT = 1 / 1440  # in days: loading takes a while, so ingestion times are only nearly equal
_WHOLE = re.compile(r"\d+\.0")
_NOT_A_DATE = "is not a date such as 2026-01-31, 31 Jan 2026 or a whole epoch"


class Meaning:
    """Reads the cells that the roles point to."""

    def __init__(self, roles: Roles, now: float) -> None:
        self.roles, self.now = roles, now
        sheet = self.sheet = roles.sheet
        numeric = [name for name in (roles.score, roles.age) if name]
        self.numbers = Numbers(sheet, numeric, roles.options.decimal)
        timed = [*roles.dates, roles.query_time] if roles.query_time else roles.dates
        self.moments = cache(Calendar(self.numbers, timed, roles.options.date_format).column)
        self.values = self.numbers.scores(roles.score)
        self.ages = self.numbers.ages(roles.age) if roles.age else self._ages_from_dates()
        self.grades = self._grades()
        sheet.raise_faults()
        self.queries = self._queries()
        rule = roles.evergreen
        self.evergreen = list(map(rule.matches, sheet.columns[rule.field])) if rule else None
        if all(age is None for age in self.ages) and not all(self.evergreen or [False]):
            tried = " or ".join(map(quoted, filter(None, [roles.age, *roles.dates])))
            raise roles.error(f"No row has a date or an age{tried and ' in '}{tried}", "date_field")

    def _ages_from_dates(self) -> Sequence[float | None]:
        dates: Sequence[float | None] = [None] * len(self.values)
        for place, name in enumerate(self.roles.dates):
            if None not in dates:
                break
            epochs, _, bad = self.moments(name)
            for row in bad:
                if dates[row] is None:
                    self.sheet.bad_cell(row, name, _NOT_A_DATE)
            pairs = zip(dates, epochs, strict=True)
            dates = [b if a is None else a for a, b in pairs] if place else epochs
        if name := self.roles.query_time:
            for row in self.moments(name).bad:
                self.sheet.bad_cell(row, name, _NOT_A_DATE)
        return self._since(dates)

    def _since(self, dates: Sequence[float | None]) -> list[float | None]:
        now = self.now
        if not self.roles.query_time:
            return [None if date is None else (now - date) / DAY for date in dates]
        return [
            None if date is None else ((now if asked is None else asked) - date) / DAY
            for date, asked in zip(dates, self.moments(self.roles.query_time).epochs, strict=True)
        ]

    def counts_from(self, row: int) -> float:
        asked = self.moments(self.roles.query_time).epochs if self.roles.query_time else []
        return (asked[row] if row < len(asked) else None) or self.now

    def _grades(self) -> list[int | None] | None:
        """A `label` may be a category and a `relevance` a second score: those are not grades."""
        name = self.roles.grade
        if not name or not (first := sample(self.sheet.columns[name])):
            return None
        for cell in first:
            with suppress(ValueError):
                if self.numbers.grade(cell) is not None:
                    break
        else:
            self.roles.grade = ""
            return None
        faults = len(self.sheet.faults)
        grades = each(self.sheet, name, self.numbers.grade, "is not a whole-number grade")
        if 2 * (len(self.sheet.faults) - faults) < len(grades) - grades.count(None) + 2:
            return grades
        del self.sheet.faults[faults:]
        self.sheet.notices.append(f"{quoted(name)} is not used as grades: they are whole numbers.")
        self.roles.grade = ""
        return None

    def _texts(self, name: str) -> Sequence[str]:
        cells = texts(self.sheet.columns[name])
        if self.sheet.response and not self.sheet.ours:
            cells = list(map(str.strip, cells))
        # pandas turns a column of whole numbers into floats, which would match no label.
        whole = (not cell or _WHOLE.fullmatch(cell) for cell in cells)
        if name != self.roles.title and not self.sheet.ours and all(whole):
            return [cell[:-2] for cell in cells]
        return cells

    def _queries(self) -> dict[str, Sequence[int]]:
        sheet = self.sheet
        if not self.roles.query:
            merged = (self.roles.options.query_field or "").lower() == "none"
            return sheet.queries if sheet.queries and not merged else {"": range(len(self.values))}
        runs: dict[str, list[range]] = {}
        start, filled_down, last = 0, 0, ""
        for query, group in groupby(self._texts(self.roles.query)):
            stop = start + len(list(group))
            if not query and last and not sheet.response and not sheet.ours:
                query, filled_down = last, filled_down + stop - start  # merged cells
            runs.setdefault(query, []).append(range(start, stop))
            start, last = stop, query
        if not sheet.response and not sheet.ours:
            self._join_spellings(runs)
        if filled_down:
            sheet.notices.append(f"{filled_down:,} rows name no query, and take the one above.")
        return {
            query: range(parts[0].start, parts[-1].stop)
            if all(a.stop == b.start for a, b in pairwise(parts))
            else [row for part in parts for row in part]
            for query, parts in runs.items()
        }

    def _join_spellings(self, runs: dict[str, list[range]]) -> None:
        """`Price` and `price.` are one query typed twice, unless they found the same hit."""
        hits = self.sheet.columns[self.roles.id or self.roles.title or self.roles.score]
        firsts: dict[str, str] = {}
        for query in list(runs):
            first = firsts.setdefault(normalize("NFKC", query).casefold().rstrip(".?"), query)
            if first == query:
                continue
            found = {hits[row] for run in runs[first] for row in run}
            if found.isdisjoint(hits[row] for run in runs[query] for row in run):
                runs[first] = sorted(runs[first] + runs.pop(query), key=lambda run: run.start)
                self.sheet.notices.append(f"The query {quoted(query)} is read as {quoted(first)}.")

    def _doubt(self) -> str:
        """Why the scores may be distances, or "" if nothing suggests it."""
        sheet, name = self.sheet, self.roles.score
        rises = falls = False
        if sheet.response and not sheet.ours:
            for rows in [sheet.leaders] if sheet.leaders else self.queries.values():
                values = list(take(self.values, rows))
                falls = falls or values != sorted(values)
                rises = rises or values != sorted(values, reverse=True)
        if names.is_distance(name) and not (name == "distance" and falls and not rises):
            return f"{quoted(name)} is named like a distance"
        return f"{quoted(name)} rises down the list, as a distance does" * (rises and not falls)

    def reading(self) -> Reading:
        sheet, roles, kind = self.sheet, self.roles, self.roles.options.score_kind
        if not kind and (doubt := self._doubt()):
            raise Question(f"{doubt}. Which kind of score is it?", "score_kind", KIND_LABELS)
        kind = kind or "similarity"
        ids = self._texts(roles.id) if roles.id else [""] * len(self.values)
        if "" in ids:
            ids = [text or str(row) for row, text in enumerate(ids, 1)]
        documents = None
        if roles.document and roles.document != roles.id:
            documents = [a or b for a, b in zip(self._texts(roles.document), ids, strict=True)]
        formats = {name: self._formats(name) for name in roles.dates}
        dates = tuple(DateField(name, _storage(found)) for name, found in formats.items())
        rule = str(roles.evergreen or "")
        layout = Layout(roles.score, kind, dates, rule or None)
        if not sheet.response and roles.score in roles.unnamed:
            layout = Layout(score_kind=kind)  # a column's number names no field in anyone's index
        results = Results(
            ids=ids,
            titles=self._texts(roles.title) if roles.title else ids,
            scores=list(map(score_kind(kind).convert, self.values)),
            ages=self.ages,
            queries=self.queries,
            evergreen=self.evergreen,
            documents=documents,
            grades=self.grades,
            expected=self._expected(),
            query_texts=self._query_texts(),
            fields=sheet.columns,
            passed=list(self._extra()),
            now=self.now,
            query_times=self.moments(roles.query_time).epochs if roles.query_time else None,
            layout=layout,
        )
        used = {
            "score_field": roles.score,
            "score_kind": kind,
            "date_field": ",".join(roles.dates),
            "age_field": roles.age,
            "query_field": roles.query,
            "doc_field": roles.document,
            "id_field": roles.id,
            "title_field": roles.title,
            "date_format": _one_format(set().union(*formats.values())),
            "decimal": self.numbers.mark,
            "sheet": sheet.tab,
            "encoding": sheet.encoding,
            "now": to_iso(self.now) if roles.dates else "",
            "evergreen": rule,
            "query_time_field": roles.query_time,
            "input_format": sheet.format,
        }
        used |= {name: "none" for name, value in vars(roles.options).items() if value == "none"}
        skipped = [Skipped(reason, sorted(rows)) for reason, rows in sheet.skipped.items()]
        notices = sheet.notices + self._date_notices()
        paths = list(dict.fromkeys([*roles.dates, *roles.date_ranks]))
        paths = [path for path in paths if path != roles.query_time]
        fields = list(sheet.columns)
        return Reading(
            results,
            INPUT_FORMATS[sheet.format],
            used,
            fields,
            skipped,
            notices,
            paths,
            self.measure,
            self.counts_from,
        )

    def _formats(self, name: str) -> set[str]:
        with suppress(Question):  # about a field that no row had to fall back on
            return self.moments(name).formats
        return set()

    def measure(self, name: str) -> DateRange | None:
        if name not in self.sheet.columns:
            return None
        calendar = Calendar(self.numbers, [name, *self.roles.dates], self.roles.options.date_format)
        with suppress(FreshnessError):
            moments: Moments = (self.moments if name in self.roles.dates else calendar.column)(name)
            if ages := [age for age in self._since(moments.epochs) if age is not None]:
                return DateRange(name, len(ages), min(ages), max(ages))
        return None

    def _date_notices(self) -> list[str]:
        roles, notices = self.roles, []
        others = [
            n for n, rank in roles.date_ranks.items() if n not in roles.dates and rank < names.NEVER
        ]
        if roles.age and roles.options.now and others and not self.sheet.ours:
            notices.append(
                f"Ages come from {roles.age}, so the reference time plays no part. "
                f"To count from it, choose {others[0]} as the date field."
            )
        if roles.dates and roles.query_time:
            notices.append(f"Ages count from each row's {roles.query_time}, where it has one.")
        known = (age for age in self.ages if age is not None)
        first, second = next(known, None), next(known, None)
        if not roles.dates or first is None or second is None:
            return notices
        if all(abs(age - first) < _MOMENT for age in chain([second], known)):
            ranges = filter(None, map(self.measure, [*roles.dates[1:], *others]))
            varied = [str(each) for each in ranges if each.oldest - each.youngest > _MOMENT]
            notices.append(
                f"All ages from {roles.dates[0]} are equal, so decay cannot tell the rows apart."
                + (f" These dates differ: {', '.join(varied)}." if varied else "")
            )
        return notices

    def _expected(self) -> dict[str, list[str]]:
        if not self.roles.expected:
            return {}
        cells = self.sheet.columns[self.roles.expected]
        cells = cells if list in map(type, cells) else self._texts(self.roles.expected)
        known = set(self._texts(self.roles.document or self.roles.id or self.roles.score))
        expected = {}
        for query, rows in self.queries.items():
            listed = {str(cell): cell for cell in take(cells, rows) if not is_blank(cell)}
            documents = [one for cell in listed.values() for one in _listed(cell, known)]
            if documents:
                expected[query] = list(dict.fromkeys(documents))
        return expected

    def _query_texts(self) -> dict[str, str]:
        if self.roles.wording in ("", self.roles.query):
            return {}
        wordings = self._texts(self.roles.wording)
        firsts = {query: wordings[rows[0]] for query, rows in self.queries.items()}
        return {query: wording for query, wording in firsts.items() if wording}

    def _extra(self) -> dict[str, Sequence[Any]]:
        roles = self.roles
        taken = {roles.score, roles.age, roles.id, roles.query, roles.wording}
        if names.key(roles.title) in names.TITLE or names.is_positional(roles.title):
            taken.add(roles.title)
        taken |= {roles.grade, *(_COMPUTED if self.sheet.ours else ())}
        taken |= {"doc_id"} & {roles.document}
        taken |= {"evergreen"} & {str(roles.evergreen)}
        return {
            name: cells
            for name, cells in self.sheet.columns.items()
            if name not in taken and not _is_vector(name, cells)
        }


def _is_vector(name: str, cells: Sequence[Any]) -> bool:
    return names.key(name) in names.VECTOR or any(_VECTOR.match(str(c)) for c in sample(cells, 1))


def _listed(cell: Any, known: set[str]) -> list[str]:
    """The documents that a cell names: one, a list, or several with separators between."""
    if isinstance(cell, list):
        return list(map(str, cell))
    parts = [str(cell)] if str(cell) in known else re.split("[;,|]", str(cell))
    return list(filter(None, (part.strip(" []'\"") for part in parts)))


def _storage(formats: set[str]) -> Storage:
    only = next(iter(formats)) if len(formats) == 1 else "other"
    return cast(Storage, only if only in ("iso", *TICKS) else "other")


def _one_format(formats: set[str]) -> str:
    """The value of `date_format` that reads all of these as they were read."""
    stated = [name for name in formats if name.endswith("-first") or "%" in name]
    return next(iter(stated or formats), "") if stated or len(formats) < 2 else "auto"
