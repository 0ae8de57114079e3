"""Which field plays which part: the one the user named, else by name, else by what it holds."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import names
from freshness.reading.cells import Numbers, is_number, sample
from freshness.reading.moments import holds_dates
from freshness.reading.read_options import ReadOptions
from freshness.reading.sheet import Sheet
from freshness.values.matching import FieldMatch

_OURS = {"query_id", "query", "id", "doc_id", "title", "score", "age_days", "evergreen"}
_OURS |= {"relevance", "query_time", "expected_doc"}


class Roles:
    """Each role is a field's name, or "" where the sheet has none for it."""

    def __init__(self, sheet: Sheet, options: ReadOptions) -> None:
        self.sheet, self.options = sheet, options
        self.filled = [
            name for name, cells in sheet.columns.items() if sheet.ours or sample(cells, 1)
        ]
        # In our own output, whatever passed through from the first input has no part to play.
        self.eligible = [name for name in self.filled if not sheet.ours or name in _OURS]
        self.unnamed = [
            name
            for name in self.eligible
            if names.is_positional(name) and name.isdecimal() == sheet.response
        ]
        self.score = self._choose("score_field") or ("score" if sheet.ours else self._score())
        self.dates = self._given("date_field") or []
        self.age = "" if self.dates else self._choose("age_field") or self._age()
        self.dates = self.dates or ([] if self.age else self._dates())
        self.query_time = self._choose("query_time_field", self._named(names.QUERY_TIME))
        self.grade = self._named(names.GRADE, own=True)
        self.expected = self._named(names.EXPECTED, own=True)
        wording = self._wording()
        self.query = self._choose("query_field", self._named(names.QUERY_ID, own=True) or wording)
        self.wording = wording if self.query else ""
        self.document = self._choose("doc_field", self._named(names.DOCUMENT) or self._location())
        self.id = self._choose("id_field", self._id())
        self.title = self._choose("title_field", self._title())
        self.evergreen = self._evergreen()

    def error(self, problem: str, option: str | None) -> FreshnessError:
        found = [quoted(name)[1:-1] for name in self.sheet.columns]
        listed = ", ".join(found[:40]) + ", …" * (len(found) > 40)
        return FreshnessError(f"{problem}. Fields found: {listed}", option)

    def _given(self, option: str) -> list[str] | None:
        """The fields that an option names; None if it is not given, and [] if it is `none`."""
        text = (getattr(self.options, option) or "").strip()
        listed = [text] if _find(text, self.sheet.columns) else text.split(",")
        wanted = list(filter(None, map(str.strip, listed)))
        if absent := [name for name in wanted if not _find(name, self.sheet.columns)]:
            if text.lower() == "none":
                return []
            problem = f"No row has {' or '.join(map(quoted, absent))}"
            # A list of dates may well name one that none of these hits happens to have.
            if option != "date_field" or absent == wanted:
                raise self.error(problem, option)
            self.sheet.notices.append(f"{problem}.")
        return list(filter(None, (_find(name, self.sheet.columns) for name in wanted))) or None

    def _choose(self, option: str, default: str = "") -> str:
        given = self._given(option)
        return default if given is None else next(iter(given), "")

    def _named(self, keys: Sequence[str], own: bool = False) -> str:
        """The best-named field. With `own`, a stored document's fields do not count."""
        found = [
            name
            for name in self.eligible
            if names.key(name) in keys and name != self.score and not (own and _depth(name))
        ]
        return min(found, key=lambda n: (keys.index(names.key(n)), n.count(".")), default="")

    def _ask(self, what: str, option: str, fields: Iterable[str]) -> Question:
        choices = {name: f"such as {quoted(self._sample(name)[0])}" for name in fields}
        return Question(f"Several fields could be {what}. Which is it?", option, choices)

    def _sample(self, name: str) -> list[object]:
        return sample(self.sheet.columns[name]) or [""]

    def _score(self) -> str:
        found = list(filter(names.is_score, self.eligible))
        found = found or list(filter(names.is_score, self.sheet.columns))
        # Weaviate reports a score of 0 beside the distance when a search has none.
        found = [name for name in found if any(self._sample(name))] or found

        def preference(name: str) -> tuple[int, ...]:
            key = names.key(name)
            rank = names.SCORE.index(key) if key in names.SCORE else 100 + (key == "relevance")
            reserved = self.sheet.response and name.startswith(("_", "@"))
            return _depth(name), not reserved, -(name == "_relevance_score"), rank

        best = min(map(preference, found), default=None)
        found = [name for name in found if preference(name) == best]
        if self._numeric and (not found or _depth(found[0])):
            return self._unnamed_score()
        if len(found) > 1:
            raise self._ask("the score", "score_field", found)
        if found:
            return found[0]
        advice = " (with LangChain, use similarity_search_with_score)"
        langchain = "page_content" in self.sheet.columns
        raise self.error("No field holds a score" + advice * langchain, "score_field")

    @cached_property
    def _numeric(self) -> dict[str, list[float]]:
        """The first numbers of each unnamed column that holds mostly numbers."""
        numbers = Numbers(self.sheet, [], "point")
        found = {}
        for name in self.unnamed:
            cells, values = self._sample(name), []
            for cell in filter(is_number, cells):
                with suppress(ValueError):
                    value, unit = numbers.quantity(cell)
                    values.append(value / 100 if unit == "%" else 1e3 if unit else value)
            if values and 2 * len(values) >= len(cells):
                found[name] = values
        return found

    def _unnamed_score(self) -> str:
        """Typed rows are `title, age, score`, unless only another column looks like scores."""
        numeric = {name: values for name, values in self._numeric.items() if values[0] < 1e8}
        fractions = [name for name, values in numeric.items() if any(v % 1 for v in values)]
        small = [name for name in fractions if max(map(abs, numeric[name])) <= 1]
        *_, last = numeric or self._numeric
        if not small and fractions and last not in fractions:
            raise self._ask("the score", "score_field", numeric)
        return small[-1] if small else last

    def _age(self) -> str:
        found = [name for name in self.eligible if names.is_age(name) and name != self.score]
        # In a response, a bare `age` beside real dates is more likely a person's.
        if self.sheet.response and "age" in map(names.key, found) and self.date_ranks:
            found = list(filter(names.age_unit, found))
        if not found and not self.date_ranks:
            found = [name for name in reversed(self._numeric) if name != self.score]
            if len(rivals := [name for name in found if name != self.unnamed[0]]) > 1:
                raise self._ask("the age", "age_field", reversed(rivals))  # the first may be an id
            return self._unnamed_age(found[0]) if found else ""
        return min(found, key=lambda name: name != "age_days", default="")

    def _unnamed_age(self, name: str) -> str:
        """The column, unless its numbers are as likely to be keys or dates."""
        values = self._numeric[name]
        counts = len(values) > 1 and values == list(range(1, len(values) + 1))
        if name == "0" or (name == self.unnamed[0] and counts):
            return ""
        if all(1990 <= value <= 2100 or value > 30_000 for value in values):
            raise FreshnessError(
                f"{values[0]:.0f} in {quoted(name)} could be a date or an age in days. "
                "Choose the column as the date field or as the age field",
                "date_field",
            )
        return name

    @cached_property
    def date_ranks(self) -> dict[str, int]:
        """Every field that holds dates, the preferred ones first."""
        fields, ranks = set(self.sheet.columns), {}
        for name in self.filled:
            rank = names.date_rank(name, fields)
            if name == self.score or names.is_age(name):
                continue
            timely = names.is_timely(name) or min(self._numeric.get(name, [0])) >= 1e8
            # So plain a name is believed even if no cell can be read: those are then bad cells.
            plain = names.words(name)[-1:] in (("at",), ("date",)) and rank <= names.PLAIN
            if holds_dates(self.sheet.columns[name], timely) or (plain and any(self._sample(name))):
                ranks[name] = rank
        coarse = {name for name in ranks if "year" in names.words(name)}
        return {name: ranks[name] for name in sorted(ranks, key=lambda n: (n in coarse, ranks[n]))}

    def _dates(self) -> list[str]:
        def ranked(*ranks: int) -> list[str]:
            return [name for name, rank in self.date_ranks.items() if rank in ranks]

        if found := ranked(names.UPDATED, names.PUBLISHED, names.CREATED, names.PLAIN):
            return found
        if len(found := ranked(names.UNKNOWN)) > 1:
            raise self._ask("the date", "date_field", found)
        if not found and (found := ranked(names.INGESTED)):
            found.sort(key=lambda name: not {"modified", "update"} & set(names.words(name)))
            self.sheet.notices.append(
                f"The only dates are file or ingestion times ({', '.join(found)}), "
                "which may not say how old the content is."
            )
        return found

    def _wording(self) -> str:
        """In a collection of FAQs, `question` belongs to the document and differs on every row."""
        name = self._named(names.QUERY, own=True)
        if names.key(name) == "question":
            cells = self.sheet.columns[name]
            if 1 < len(cells) == len(set(map(str, cells))):
                return ""
        return name

    def _id(self) -> str:
        found = [name for name in self.eligible if names.key(name) in names.ID]
        first = [name for name in self.unnamed[:1] if name in self._numeric]
        spare = [name for name in first if name not in (self.score, self.age, *self.dates)]
        if found:
            return min(found, key=lambda n: (_depth(n), names.ID.index(names.key(n))))
        return self._named(names.DOCUMENT) or next(iter(spare), "")

    def _location(self) -> str:
        """Frameworks record a chunk's file or address. A `source` such as "wiki" is not that."""
        name = self._named(names.LOCATION) if self.sheet.response else ""
        if name and all("/" in str(cell) or "." in str(cell) for cell in self._sample(name)):
            return name
        return next((name for name in self.eligible if name.endswith("relationships.source")), "")

    def _title(self) -> str:
        """A field named like a title, or else the table's column with the most text."""
        if name := self._named(names.TITLE + ("question",) * (not self.wording)):
            return name
        taken = {self.score, self.age, self.id, self.query, self.wording, self.expected, self.grade}
        lengths = {
            name: sum(len(c) for c in self._sample(name) if isinstance(c, str) and not is_number(c))
            for name in (self.unnamed if self.sheet.response else self.eligible)
            if name not in taken and name not in self.date_ranks
        }
        return max(filter(lengths.get, lengths), key=lengths.__getitem__, default="")

    def _evergreen(self) -> FieldMatch | None:
        text = (self.options.evergreen or "").strip()
        if not text:
            name = self._named(["evergreen"])
            return FieldMatch(name) if name else None
        rule = FieldMatch.parse(text)
        if name := _find(rule.field, self.sheet.columns):
            return rule._replace(field=name)
        if text.lower() == "none":
            return None
        raise self.error(f"No row has {quoted(rule.field)}", "evergreen")


def _find(wanted: str, fields: Collection[str]) -> str:
    """A field by its path, or by the end of its path in any case."""
    if wanted in fields:
        return wanted
    ending = "." + wanted.lower()
    return min(
        (name for name in fields if f".{name.lower()}".endswith(ending)), key=len, default=""
    )


def _depth(path: str) -> int:
    """How many layers of the user's own stored fields a field lies within."""
    return sum(names.key(part) in names.PAYLOAD for part in path.split(".")[:-1])
