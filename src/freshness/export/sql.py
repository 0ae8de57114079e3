"""PostgreSQL for one hit, called `hit`: its fields, and the operations of a formula."""

from freshness.export.field_types import lower_case_words
from freshness.export.snippet import YEAR_ONE_SECONDS
from freshness.export.source import filled
from freshness.results import DateField
from freshness.values.blanks import BLANK_WORDS
from freshness.values.date_forms import TICKS
from freshness.values.matching import FieldMatch

MAX_HALVINGS = 900  # power() raises where it would underflow
OPERATIONS = {
    "**": "power({}, {})",
    "halve": f"power(0.5, least({{}}, {MAX_HALVINGS}))",
    "exp": "exp(greatest({}, -700))",
    "ln": "ln({})",
    "max": "greatest({}, {})",
    "min": "least({}, {})",
    "if": "CASE WHEN {} THEN {} ELSE {} END",
    "and": "({} AND {})",
    "or": "({} OR {})",
    "not": "NOT {}",
}


def _quote(value: str, mark: str) -> str:
    value = value.replace(mark, mark * 2)
    if value.isprintable() and "\\" not in value:
        return mark + value + mark
    safe = (c if c.isprintable() and c != "\\" else f"\\+{ord(c):06X}" for c in value)
    return f"U&{mark}{''.join(safe)}{mark}"


def name(value: str) -> str:
    return _quote(value, '"')


def text(value: str) -> str:
    return _quote(value, "'")


def failure(message: str, varying: str, as_type: str) -> str:
    """A cast that fails. It depends on `varying`, or else the planner would try it in advance."""
    return f"({text(message)} || left({varying}::text, 0))::{as_type}"


def field(path: str, last: str = "->>") -> str:
    """A column, or with dots a value inside a JSON column."""
    column, *keys = path.split(".")
    steps = [key if key.isascii() and key.isdecimal() else text(key) for key in keys]
    if not steps:
        return f"hit.{name(column)}"
    return f"({' -> '.join([f'hit.{name(column)}', *steps[:-1]])} {last} {steps[-1]})"


def seconds(date: DateField) -> str:
    """NULL where there is no date."""
    value = field(date.path)
    if date.storage == "iso":
        # Text, dates and timestamps alike. Without a zone they are UTC, not the session's time.
        epoch = (
            f"extract(epoch FROM CASE\n"
            f"  WHEN {value}::text ~ ':.*[A-Za-z+-]' THEN {value}::timestamptz\n"
            f"  WHEN {value}::text ~ '[1-9]' THEN {value}::timestamp AT TIME ZONE 'UTC'\n"
            f"END)"
        )
    else:
        epoch = f"nullif({value}::text, '')::numeric"
        epoch += "" if date.storage == "seconds" else f" / {TICKS[date.storage]}"
    return f"nullif(nullif({epoch}, 0), {YEAR_ONE_SECONDS})::float8"


def _listed(words: list[str]) -> str:
    lines = filled([text(word) + "," for word in words], 88)
    return "\n    ".join(lines).removesuffix(",")


def matches(match: FieldMatch) -> str:
    values = f"jsonb_path_query(to_jsonb({field(match.field, '->')}), '$[*]')"  # a value or a list
    test = f"{'IN' if match.values else 'NOT IN'} ({_listed(lower_case_words(match))})"
    return f"EXISTS (\n  SELECT FROM {values} AS one\n  WHERE lower(trim(one #>> '{{}}')) {test}\n)"


def unless_blank(path: str) -> str:
    """A field as text, or NULL where it is blank."""
    value = f"{field(path)}::text"
    blank = _listed(sorted(BLANK_WORDS))
    return f"CASE\n  WHEN lower(trim({value})) NOT IN (\n    {blank}\n  ) THEN {value}\nEND"
