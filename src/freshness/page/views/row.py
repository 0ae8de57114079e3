"""One row of the comparison table."""

import math
from functools import lru_cache

from markupsafe import Markup

from freshness.markup import NOTHING, attributes, html, join
from freshness.page.cells import age_text, number
from freshness.page.state import State
from freshness.page.views.controls import button, options
from freshness.page.views.curve import rule_style
from freshness.page.views.wording import rule_name, title, why_outdated

HEADINGS = ("#", "Document", "Age", "Similarity", "Factor", "Adjusted", "Move")
GRADES = {"": "Unjudged", "-1": "Outdated", "0": "0 Wrong", "1": "1 Right", "2": "2 Better"}
GRADES |= {"3": "3 Best"}
TOO_SMALL = "<1e-308"
_LABELS = {"title": "Title", "age": "Age", "score": "Similarity"}
_REMEMBERED = 2000  # cells and tools, most of which a drag only moves about


def table_row(state: State, n: int, rank: int, was: int) -> Markup:
    """`n` indexes the ranking's columns, and `row` those of the results."""
    ranking, results = state.ranking, state.results
    row, move = ranking.hits[n], was - rank
    name = title(state, row)
    factor, adjusted = _figures(state, n)
    style, signed = ("up", f"+{move}") if move > 0 else ("down", f"−{-move}") if move else ("", "0")
    evergreen = bool(results.evergreen and results.evergreen[row])
    return html(
        '<tr id="row-{row}" data-row="{row}" data-id="{id}" data-adjusted="{exact!r}"{outdated}>'
        "<td>{rank}</td><td>{title}{marks}</td><td>{age}</td><td>{score}</td><td>{factor}</td>"
        '<td>{adjusted}</td><td class="{style}">{move}</td><td>{grade}{tools}</td></tr>',
        row=row,
        id=results.ids[row],
        exact=ranking.adjusted[n],
        outdated=attributes(data_outdated=True) if n in ranking.rulings.outdated else NOTHING,
        rank=rank,
        title=_cell(state, row, "title", name, results.titles[row]),
        marks=_marks(state, n),
        age=_cell(state, row, "age", name, ranking.ages[n]),
        score=_cell(state, row, "score", name, results.scores[row]),
        factor=factor,
        adjusted=adjusted,
        style=style,
        move=signed,
        grade=_grade(state, row, name) if state.place.grading else NOTHING,
        tools=_tools(row, name, evergreen, state.place.opened == row),
    )


def _figures(state: State, n: int) -> tuple[str, str]:
    """The factor and the adjusted score. One too small for a float still decides the order."""
    ranking = state.ranking
    factor, adjusted = ranking.factors[n], ranking.adjusted[n]
    if factor or ranking.decay_of(n).log_factors([ranking.effective_ages[n]]) == [-math.inf]:
        return number(factor), number(adjusted)
    return TOO_SMALL, TOO_SMALL if ranking.scores[n] and not adjusted else number(adjusted)


def _marks(state: State, n: int) -> Markup:
    """The rule that the row took, and what outdated it."""
    rulings, marks = state.ranking.rulings, []
    if rulings.rules and (place := rulings.rules[n]) is not None:
        rule = state.policy.rules[place]
        if rule.evergreen or state.ranking.decay_of(n) is not state.ranking.usual:
            words = f"{rule_name(rule)}: {'never decays' if rule.evergreen else rule.decay}"
            marks.append((rule_style(place), words))
    if n in rulings.outdated:
        marks.append(("down", why_outdated(state, n)))
    if not marks:
        return NOTHING
    spans = (html('<span class="{s}">{words}</span>', s=s, words=w) for s, w in reversed(marks))
    return html('<p class="marks">{spans}</p>', spans=join(spans, " · "))


def _cell(state: State, row: int, column: str, name: str, value: str | float | None) -> Markup:
    if state.entries.drafts and (draft := state.draft(f"cell.{column}", row)):
        return _input(row, column, name, draft.text, draft.error)
    return _input(row, column, name, value, "")


@lru_cache(maxsize=_REMEMBERED)
def _input(row: int, column: str, name: str, value: str | float | None, error: str) -> Markup:
    id = f"{column}-{row}"
    if not isinstance(value, str):
        value = age_text(value) if column == "age" or value is None else number(value)
    own = attributes(
        id=id,
        name=f"cell.{column}",
        value=value,
        aria_label=f"{_LABELS[column]} of {name}",
        placeholder="undated" if column == "age" else None,
        aria_invalid=True if error else None,
        aria_describedby=f"{id}-note" if error else None,
    )
    note = html('<p id="{id}-note" class="error" role="alert">{error}</p>', id=id, error=error)
    return html(
        '<input type="text"{own} autocomplete="off" data-draft>{note}',
        own=own,
        note=note if error else NOTHING,
    )


def _grade(state: State, row: int, name: str) -> Markup:
    grade = state.collection.grade(state.query, row)
    return _grade_menu(row, name, "" if grade is None else str(grade))


@lru_cache(maxsize=_REMEMBERED)
def _grade_menu(row: int, name: str, chosen: str) -> Markup:
    return html(
        '<select id="grade-{row}" name="grade" aria-label="Grade of {name}">{options}</select>',
        row=row,
        name=name,
        options=options(GRADES | {chosen: GRADES.get(chosen, chosen)}, chosen),
    )


@lru_cache(maxsize=_REMEMBERED)
def _tools(row: int, name: str, evergreen: bool, opened: bool) -> Markup:
    def tool(action: str, symbol: str, tip: str, **more: object) -> Markup:
        label = f"{action.capitalize()}: {name}"
        return button(action, symbol, id=f"{action}-{row}", title=tip, aria_label=label, **more)

    return (
        tool("evergreen", "∞", "Evergreen: never decays", aria_pressed=evergreen)
        + tool("explain", "?", "Explain, or put it first", aria_expanded=opened)
        + tool("remove", "×", "Remove")
    )
