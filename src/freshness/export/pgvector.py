"""PostgreSQL with pgvector: the nearest rows by index in an inner query, re-sorted outside it."""

from freshness.export import formula
from freshness.export.formula import YEAR_ONE_SECONDS
from freshness.export.library import about, reranked
from freshness.export.plan import Plan, Snippet, Target
from freshness.export.source import source
from freshness.results import DateField
from freshness.values.blanks import FALSE_WORDS
from freshness.values.dates import TICKS, to_iso
from freshness.values.matching import FieldMatch

DEFAULT_EF_SEARCH, MAX_EF_SEARCH = 40, 1000
MAX_HALVINGS = 900  # power() raises where it would underflow
# For each score kind, the index's operator and how its distance is reported as that kind.
METRICS = {
    "similarity": ("<=>", "1 - ({})"),
    "cosine-distance": ("<=>", "{}"),
    "squared-l2": ("<->", "power({}, 2)"),
    "l2": ("<->", "{}"),
    "negated": ("<#>", "{}"),
}
SQL = {
    "**": "power({}, {})",
    "halve": f"power(0.5, least({{}}, {MAX_HALVINGS}))",
    "max": "greatest({}, {})",
    "min": "least({}, {})",
    "if": "CASE WHEN {} THEN {} ELSE {} END",
    "dated": "_date IS NOT NULL",
    # A cast that fails. It depends on the row, or else the planner would try it in advance.
    "refuse": "('A hit has no date' || left(_reported::text, 0))::float8",
} | {name: f"_{name}" for name in ("reported", "evergreen", "age", "curve", "factor", "score")}


def _write(plan: Plan) -> Snippet:
    notes = formula.check_range(plan, 0.5**MAX_HALVINGS, "double precision")
    now = "statement_timestamp()" if plan.now is None else f"timestamptz '{to_iso(plan.now)}'"
    spelling = SQL | {"elapsed": f"(extract(epoch FROM {now}) - _date)::float8"}
    dates = list(map(_seconds, plan.dates))
    values = {"date": dates[0] if len(dates) == 1 else f"coalesce({', '.join(dates)})"}
    if plan.evergreen:
        values["evergreen"] = _is_evergreen(plan.evergreen)
    values |= {name: formula.infix(term, spelling) for name, term in formula.steps(plan).items()}
    lines = [
        f"-- {about(plan)}",
        "-- $1 is the query vector.",
        "SELECT hit.*, _adjusted",
        "FROM (",
        *(f"  {line}" for line in _nearest(plan)),
        ") AS hit,",
        ",\n".join(
            f"  LATERAL (SELECT {sql} AS _{name}) AS {name}" for name, sql in values.items()
        ),
        "ORDER BY _adjusted DESC, _score DESC, _factor DESC;\n",
    ]
    return Snippet("\n".join(lines), "sql", None, notes)


def _fallback(plan: Plan) -> Snippet:
    lines = "".join(f"    {source(line + ' ')}\n" for line in _nearest(plan))
    return reranked(
        plan,
        "`connection` (from psycopg) and `query_vector`",
        f"sql = (\n{lines})",
        "cursor = RawCursor(connection, row_factory=rows.dict_row)",
        "hits = cursor.execute(sql, [str(query_vector)]).fetchall()",
        imports=["from psycopg import RawCursor, rows"],
    )


def _nearest(plan: Plan) -> list[str]:
    operator, reported = METRICS[plan.score_kind]
    vectors = _name(plan.vectors)
    distance = f"{vectors} {operator} $1"
    lines = [
        f"SELECT *, {reported.format(distance)} AS _reported",
        f"FROM {'.'.join(map(_name, plan.collection.split('.')))}",
        f"WHERE {vectors} IS NOT NULL",
    ]
    # An HNSW scan stops at ef_search rows, whatever the limit. This lasts for the transaction.
    if plan.depth > DEFAULT_EF_SEARCH:
        wide = f"greatest({plan.depth}, current_setting('hnsw.ef_search', true)::int)::text"
        setting = f"'hnsw.ef_search', {wide}"
        if plan.depth > MAX_EF_SEARCH:
            setting = "'hnsw.iterative_scan', 'strict_order'"
        lines.append(f"  AND (SELECT set_config({setting}, true)) IS NOT NULL")
    return [*lines, f"ORDER BY {distance}", f"LIMIT {plan.depth}"]


def _quote(text: str, mark: str) -> str:
    text = text.replace(mark, mark * 2)
    if text.isprintable() and "\\" not in text:
        return mark + text + mark
    safe = (c if c.isprintable() and c != "\\" else f"\\+{ord(c):06X}" for c in text)
    return f"U&{mark}{''.join(safe)}{mark}"


def _name(text: str) -> str:
    return _quote(text, '"')


def _text(text: str) -> str:
    return _quote(text, "'")


def _value(path: str, last: str = "->>") -> str:
    """A column, or with dots a value inside a JSON column."""
    column, *keys = path.split(".")
    steps = [key if key.isascii() and key.isdecimal() else _text(key) for key in keys]
    if not steps:
        return f"hit.{_name(column)}"
    return f"({' -> '.join([f'hit.{_name(column)}', *steps[:-1]])} {last} {steps[-1]})"


def _seconds(date: DateField) -> str:
    value = _value(date.path)
    if date.storage == "iso":
        # Text, dates and timestamps alike. Without a zone they are UTC, not the session's time.
        seconds = (
            f"extract(epoch FROM CASE\n"
            f"    WHEN {value}::text ~ ':.*[A-Za-z+-]' THEN {value}::timestamptz\n"
            f"    WHEN {value}::text <> '' THEN {value}::timestamp AT TIME ZONE 'UTC'\n"
            f"  END)"
        )
    else:
        seconds = f"nullif({value}::text, '')::numeric"
        seconds += "" if date.storage == "seconds" else f" / {TICKS[date.storage]}"
    return f"nullif(nullif({seconds}, 0), {YEAR_ONE_SECONDS})"


def _is_evergreen(rule: FieldMatch) -> str:
    listed = ", ".join(map(_text, rule.values or FALSE_WORDS))
    test = f"mark #>> '{{}}' IN ({listed})"
    if not rule.values:
        test = f"lower(trim(mark #>> '{{}}')) NOT IN ({listed})"
    for truth in {value.lower() for value in rule.values} & {"true", "false"}:
        test += f" OR mark = '{truth}'"
    marks = f"jsonb_path_query(to_jsonb({_value(rule.field, '->')}), '$[*]')"  # a value or a list
    return f"EXISTS (\n    SELECT FROM {marks} AS mark\n    WHERE {test}\n  )"


PGVECTOR = Target("pgvector", _write, _fallback, "_reported", cosine="raw")
