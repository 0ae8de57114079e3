"""One row of the comparison table."""

import math
from html import escape

from freshness.page.labels import grade_of
from freshness.page.state import State
from freshness.page.views.markup import button, number, options, title
from freshness.values.durations import rounded, to_text

HEADINGS = ("#", "Document", "Age", "Similarity", "Factor", "Adjusted", "Move")
GRADES = {"": "Unjudged", "-1": "Outdated", "0": "0 Wrong", "1": "1 Right", "2": "2 Better"}
GRADES |= {"3": "3 Best"}
TOO_SMALL = "&lt;1e-308"


def table_row(state: State, n: int, rank: int, move: int) -> str:
    """`n` indexes the ranking's columns, and `row` those of the results."""
    ranking, results = state.ranking, state.results
    row, age, name = ranking.hits[n], ranking.ages[n], title(state, ranking.hits[n])
    age_text = "" if age is None else to_text(rounded(age, 4 if age > 999 else 3))
    factor, adjusted = _figures(state, n)
    style, signed = ("up", f"+{move}") if move > 0 else ("down", f"−{-move}") if move else ("", "0")
    return (
        f'<tr id="row-{row}" data-row="{row}" data-id="{escape(results.ids[row])}" '
        f'data-adjusted="{ranking.adjusted[n]!r}"><td>{rank}</td>'
        + _cell(state, row, "title", f"Title of {name}", results.titles[row])
        + _cell(state, row, "age", f"Age of {name}", age_text)
        + _cell(state, row, "score", f"Similarity of {name}", number(results.scores[row]))
        + f'<td>{factor}</td><td>{adjusted}</td><td class="{style}">{signed}</td>'
        f"<td>{_grade(state, row, name)}{_tools(state, row, name)}</td></tr>"
    )


def _figures(state: State, n: int) -> tuple[str, str]:
    """The factor and the adjusted score. One too small for a float still decides the order."""
    ranking, decay = state.ranking, state.decay
    factor, adjusted = ranking.factors[n], ranking.adjusted[n]
    if factor or decay.log_curve([max(ranking.effective_ages[n] - decay.grace, 0)]) == [-math.inf]:
        return number(factor), number(adjusted)
    return TOO_SMALL, TOO_SMALL if ranking.scores[n] and not adjusted else number(adjusted)


def _cell(state: State, row: int, what: str, label_html: str, text: str) -> str:
    text, error = state.drafts.get((row, what), (text, ""))
    id = f"{what}-{row}"
    extra = ' placeholder="undated"' * (what == "age")
    extra += error and f' aria-invalid="true" aria-describedby="{id}-note"'
    note = error and f'<p id="{id}-note" class="error" role="alert">{escape(error)}</p>'
    return (
        f'<td><input id="{id}" type="text" name="cell.{what}" value="{escape(text)}" '
        f'aria-label="{label_html}" autocomplete="off"{extra}>{note}</td>'
    )


def _grade(state: State, row: int, name_html: str) -> str:
    if not state.grading:
        return ""
    grade = grade_of(state, state.query, row)
    chosen = "" if grade is None else str(grade)
    return (
        f'<select id="grade-{row}" name="cell.grade" aria-label="Grade of {name_html}">'
        f"{options(GRADES | {chosen: GRADES.get(chosen, chosen)}, chosen)}</select>"
    )


def _tools(state: State, row: int, name_html: str) -> str:
    def tool(action: str, symbol: str, tip: str, html: str = "") -> str:
        label = f'aria-label="{action.capitalize()}: {name_html}"'
        return button(action, symbol, html=f'id="{action}-{row}" title="{tip}" {label} {html}')

    evergreen = bool(state.results.evergreen and state.results.evergreen[row])
    pressed, expanded = str(evergreen).lower(), str(state.opened == row).lower()
    return (
        tool("evergreen", "∞", "Evergreen: never decays", f'aria-pressed="{pressed}"')
        + tool("explain", "?", "Explain, or put it first", f'aria-expanded="{expanded}"')
        + tool("remove", "×", "Remove")
    )
