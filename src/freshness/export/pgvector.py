"""PostgreSQL with pgvector: the search as a subquery, and its rows re-sorted outside it."""

from textwrap import indent

from freshness.errors import FreshnessError
from freshness.export import formula, inexact, sql
from freshness.export.plan import Plan
from freshness.export.snippet import (
    ENGINE_OPTIONS,
    Search,
    Snippet,
    Target,
    about,
    clock,
    no_dates,
    with_query,
)
from freshness.export.source import comment, program, source
from freshness.export.stores import POSTGRES
from freshness.values.dates import to_iso

DEFAULT_EF_SEARCH, MAX_EF_SEARCH = 40, 1000
# For each score kind, the index's operator and how its distance is reported as that kind.
METRICS = {
    "similarity": ("<=>", "1 - ({})"),
    "cosine-distance": ("<=>", "{}"),
    "squared-l2": ("<->", "power({}, 2)"),
    "l2": ("<->", "{}"),
    "distance": ("<->", "{}"),
    "negated": ("<#>", "{}"),
}
NEEDS = ["pgvector 0.8 or later, whose iterative scans find enough rows after deletes and filters."]
PSYCOPG = "from psycopg import RawCursor, rows"


def _write(plan: Plan) -> Snippet:
    inexact.check_fields(plan)
    notes = inexact.check_range(plan, 0.5**sql.MAX_HALVINGS, "double precision")
    rest = f"{_hits(plan)},\n{_scored(plan)}\n{_sorted(plan)}"
    if plan.policy.periods:
        return Snippet(_with_period(plan, rest), needs=NEEDS, notes=notes)
    if plan.search == "nearest":
        inputs, search = "$1 is the query vector.", _nearest(plan)
    else:
        inputs, search = f"Put your own search in the gap: {_returning(plan)}.", "{{search}}"
    heading = f"{comment(about(plan), '--')}\n{comment(inputs, '--')}"
    text = f"{heading}\nWITH _search AS (\n{indent(search, '  ')}\n),\n{rest};\n"
    return Snippet(text, "sql", needs=NEEDS, notes=notes)


def _returning(plan: Plan) -> str:
    paths = [*(date.path for date in plan.dates), *plan.fields, *filter(None, [plan.document])]
    columns = ", ".join(dict.fromkeys(path.partition(".")[0] for path in paths))
    return f"a SELECT that returns {columns}, and the previewed score as {plan.score}"


def _nearest(plan: Plan) -> str:
    if plan.score_kind not in METRICS:
        message = f"A plain vector search gives no {plan.score_kind}. Use your own search"
        raise FreshnessError(message, "search")
    operator, reported = METRICS[plan.score_kind]
    distance = f"{sql.name(plan.vectors)} {operator} $1"
    return (
        f"SELECT *, {reported.format(distance)} AS _reported\n"
        f"FROM {'.'.join(map(sql.name, plan.collection.split('.')))}\n"
        f"ORDER BY {distance}\nLIMIT {plan.depth}"
    )


def _score_column(plan: Plan) -> str:
    return "_reported" if plan.search == "nearest" else plan.score


def _spelling(plan: Plan) -> dict[str, str]:
    now = "statement_timestamp()" if plan.now is None else f"timestamptz '{to_iso(plan.now)}'"
    reported = f"hit.{sql.name(_score_column(plan))}::float8"
    return sql.OPERATIONS | {
        "now": f"extract(epoch FROM {now})::float8",
        "reported": reported,
        "dated": "_date IS NOT NULL",
        "refuse": sql.failure("A hit has no date", reported, "float8"),
    }


def _hits(plan: Plan) -> str:
    """The search's best rows, less those without a score: a zero vector's distance is NaN."""
    spelling = _spelling(plan)
    # An HNSW scan stops at ef_search rows, dead ones included. These last for the transaction.
    settings = ["'hnsw.iterative_scan', 'strict_order'"]
    if plan.depth > DEFAULT_EF_SEARCH:
        current = "current_setting('hnsw.ef_search', true)::int"
        wide = min(plan.depth, MAX_EF_SEARCH)
        settings.append(f"'hnsw.ef_search', greatest({wide}, {current})::text")
    lines = ["SELECT * FROM _search AS hit", f"WHERE {spelling['reported']} <> 'NaN'"]
    lines += [f"  AND (SELECT set_config({setting}, true)) IS NOT NULL" for setting in settings]
    if plan.search != "nearest":
        score = formula.infix(formula.score(plan), spelling)
        lines.append(f"ORDER BY {score} DESC LIMIT {plan.depth}")
    return "_hits AS (\n" + indent("\n".join(lines), "  ") + "\n)"


def _scored(plan: Plan) -> str:
    """Each hit with its scores. Each step is a lateral subquery, which later ones can name."""
    spelling, tests = _spelling(plan), formula.tests(plan)
    dates = list(map(sql.seconds, plan.dates))
    values = {"date": dates[0] if len(dates) == 1 else f"coalesce({', '.join(dates)})"}
    values |= {f"rule_{n}": sql.matches(rule.match) for n, rule in enumerate(plan.rules, 1)}
    if plan.expiry:
        as_of = "_as_of" if plan.policy.periods else spelling["now"]
        values["expired"] = f"coalesce({sql.seconds(plan.expiry)} <= {as_of}, false)"
    elif mark := plan.policy.outdated_match:
        values["expired"] = sql.matches(mark)
    terms = {name: term for name, term in tests.items() if name != "outdated"} | formula.steps(plan)
    spelling |= {name: f"_{name}" for name in (*values, *terms, "period", "since", "until")}
    values |= {name: formula.infix(term, spelling) for name, term in terms.items()}

    columns = [f"_{name}" for name in ("date", "evergreen", "expired") if name in values]
    if versions := plan.policy.versions:
        values["version"] = sql.unless_blank(versions)
        columns += ["_version", f"{_version_date(plan)} AS _version_date"]
    tables = ["_hits AS hit", *(["_asked"] if plan.policy.periods else [])]
    tables += [f"LATERAL (SELECT {value} AS _{name}) AS {name}_" for name, value in values.items()]
    select = f"SELECT hit.*, {', '.join(columns)}, _score, _factor, _adjusted"
    body = select + "\nFROM " + indent(",\n".join(tables), "  ").lstrip()
    return f"_scored AS (\n{indent(body, '  ')}\n)"


def _version_date(plan: Plan) -> str:
    """The date that a hit's version goes by: that of its document's newest chunk."""
    date = "_date"
    if plan.policy.periods:  # what came after the period did not exist yet
        date = "CASE WHEN NOT _period OR _date < _until THEN _date END"
    if plan.document in (None, plan.policy.versions):
        return date
    document = f"nullif({sql.field(plan.document or '')}::text, '')"
    return (
        f"\n  CASE WHEN {document} IS NULL OR {date} IS NULL THEN {date}\n"
        f"    ELSE max({date}) OVER (PARTITION BY _version, {document})\n  END"
    )


def _sorted(plan: Plan) -> str:
    has_evergreen = "evergreen" in formula.tests(plan)
    reasons = ["_expired"] if plan.policy.outdated else []
    if plan.policy.versions:
        newest = "max(_version_date) OVER (PARTITION BY _version)"
        reasons.append(f"_version IS NOT NULL AND (_version_date < {newest}) IS TRUE")
    select, order = "*", "_adjusted DESC, _score DESC, _factor DESC"
    if reasons:
        outdated = f"({' OR '.join(reasons)}){' AND NOT _evergreen' if has_evergreen else ''}"
        select, order = f"*,\n  {outdated} AS _outdated", f"_outdated, {order}"
    decaying = "count(*) FILTER (WHERE NOT _evergreen)" if has_evergreen else "count(*)"
    return (
        f"SELECT {select}\nFROM _scored\nWHERE (\n"
        f"  SELECT CASE WHEN count(_date) > 0 OR {decaying} = 0 THEN true ELSE\n"
        f"    {sql.failure(no_dates(plan), 'count(*)', 'boolean')}\n"
        f"  END FROM _scored\n)\nORDER BY {order}"
    )


def _python_inputs(plan: Plan) -> tuple[str, list[str]]:
    """What Python needs to run the search, and statements that set `search` and `parameters`."""
    if plan.search == "nearest":
        lines = [f"search = {_literal(_nearest(plan))}", "parameters = [str(query_vector)]"]
        return "`connection` (from psycopg) and `query_vector`", lines
    own = f"`search`, {_returning(plan)}; and `parameters`, the list of its $1, $2 and so on"
    return f"`connection` (from psycopg); {own}", []


def _literal(text: str) -> str:
    lines = "".join(f"    {source(line + ' ')}\n" for line in text.splitlines() if line.strip())
    return f"(\n{lines})"


def _running(statement: str, parameters: str) -> list[str]:
    return [
        "cursor = RawCursor(connection, row_factory=rows.dict_row)",
        f"hits = cursor.execute({statement}, {parameters}).fetchall()",
    ]


def _with_period(plan: Plan, rest: str) -> str:
    """Python that reads the period, and passes it to the query after the search's parameters."""
    inputs, search = _python_inputs(plan)
    imports, lines = clock(plan)
    names = ["since", "until", *(["as_of"] if plan.expiry else [])]
    columns = [f"${{first + {n}}}::float8 AS _{name}" for n, name in enumerate(names, 1)]
    lines += [
        *search,
        "first = len(parameters) + 1",
        'asked = f"SELECT ${first}::boolean AS _period, "',
        f'asked += f"{", ".join(columns)}"',
        f"rest = {_literal(rest)}",
        'statement = f"WITH _search AS ({search}\\n), _asked AS ({asked}), {rest}"',
        *_running("statement", f"[*parameters, bool(period), {', '.join(names)}]"),
    ]
    return program(about(plan), with_query(plan, inputs), [*imports, PSYCOPG], *lines)


def _search(plan: Plan) -> Search:
    inputs, lines = _python_inputs(plan)
    lines += [
        f"rest = {_literal(_hits(plan) + ' SELECT * FROM _hits')}",
        *_running('f"WITH _search AS ({search}\\n), {rest}"', "parameters"),
    ]
    return Search(inputs, lines, [PSYCOPG], NEEDS, _score_column(plan))


PGVECTOR = Target("pgvector", POSTGRES, _write, (*ENGINE_OPTIONS, "score_field"), _search)
