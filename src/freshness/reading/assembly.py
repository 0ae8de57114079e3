"""The last stage: a raw table and its roles become `Results`, through the one constructor."""

from collections.abc import Sequence
from dataclasses import replace

from freshness.columns import RawColumns, require_a_date, to_results
from freshness.errors import MOST_LISTED, BadCell, BadCells, FreshnessError, fault_list
from freshness.reading import vocabulary
from freshness.reading.account import Reading
from freshness.reading.date_fields import date_notices, one_format, read_used_dates
from freshness.reading.identifiers import identify
from freshness.reading.judgments import read_expected, read_grades
from freshness.reading.passing import passing_fields
from freshness.reading.queries import group_by_query
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import INPUT_FORMATS, ReadOptions
from freshness.reading.roles import Roles
from freshness.results import Layout
from freshness.steps import Steps, within
from freshness.values.dates import Notation, to_iso
from freshness.values.fields import Column
from freshness.values.numbers import decimal_mark


def assemble(table: RawTable, roles: Roles, options: ReadOptions, now: float) -> Steps[Reading]:
    numeric = [table.columns[name] for name in (roles.score, roles.age) if name]
    notation = Notation(options.date_format or None, decimal_mark(numeric, options.decimal))
    dates = yield from within(0, 0.6, read_used_dates(table, roles, now, notation))
    grades = read_grades(table, roles.grade)
    ids, documents, titles, id_notices = identify(table, roles)
    fields, passed = passing_fields(table, roles, graded=grades.grades is not None)
    yield 0.7
    try:
        queries = group_by_query(table, roles)
        yield 0.8
        results = to_results(
            _raw_columns(table, roles)._replace(dates_read=dates),
            fields,
            queries.rows,
            now,
            notation,
            ids,
            titles,
            documents=documents,
            grades=grades.grades,
            expected=read_expected(table, roles.expected, queries.rows, documents or ids),
            query_texts=queries.wordings,
            passed=passed,
        )
    except BadCells as error:
        raise _faults(table, [*error.cells, *grades.bad]) from None
    if table.bad_rows or grades.bad:
        raise _faults(table, grades.bad)
    require_a_date(results, results.evergreen)
    if not table.is_response and vocabulary.is_positional(roles.score):
        # A column's number names no field in anyone's index, so exports must not use it.
        results = replace(results, layout=Layout(score_kind=roles.score_kind))
    yield 0.9

    notices = [*table.notices, *roles.notices, *grades.notices, *queries.notices, *id_notices]
    notices += date_notices(results, roles)
    used = _used(table, roles) | {
        "date_format": one_format(dates, roles, results.layout.dates),
        "decimal": notation.decimal or "",
        "now": to_iso(now) if roles.dates else "",
    }
    used |= {name: "none" for name, value in vars(options).items() if value == "none"}
    return Reading(
        results,
        INPUT_FORMATS[table.format],
        used,
        fields=list(table.columns),
        skipped=list(table.skipped),
        notices=notices,
        date_paths=list(dict.fromkeys([*roles.dates, *roles.date_kinds])),
    )


def _raw_columns(table: RawTable, roles: Roles) -> RawColumns:
    def column(name: str) -> Column | None:
        return Column(name, table.columns[name]) if name else None

    marks = roles.evergreen
    return RawColumns(
        size=len(table.numbers),
        score=column(roles.score),
        score_kind=roles.score_kind,
        dates=[Column(name, table.columns[name]) for name in roles.dates],
        age=column(roles.age),
        query_time=column(roles.query_time),
        evergreen=Column(str(marks), table.columns[marks.field]) if marks else None,
        document=roles.document or None,
    )


def _used(table: RawTable, roles: Roles) -> dict[str, str]:
    return {
        "score_field": roles.score,
        "score_kind": roles.score_kind,
        "date_field": ",".join(roles.dates),
        "age_field": roles.age,
        "query_field": roles.query,
        "query_time_field": roles.query_time,
        "doc_field": roles.document,
        "id_field": roles.id,
        "title_field": roles.title,
        "evergreen": str(roles.evergreen or ""),
        "input_format": table.format,
        "sheet": table.sheet,
        "encoding": table.encoding,
    }


def _faults(table: RawTable, cells: Sequence[BadCell]) -> FreshnessError:
    """Everything that is wrong at once, with rows numbered as in the input."""
    first = sorted(cells, key=lambda cell: cell.row)[:MOST_LISTED]
    faults = [(table.numbers[cell.row], f", {cell}") for cell in first]
    faults += [(number, f" {problem}") for number, problem in table.bad_rows]
    unit = "Hit" if table.is_response else "Row"
    lines = [f"{unit} {number}{fault}" for number, fault in sorted(faults)[:MOST_LISTED]]
    return FreshnessError(fault_list(lines, len(cells) + len(table.bad_rows)))
