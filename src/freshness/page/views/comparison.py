"""The old and the new order side by side, with a line joining each document's two places."""

import math
from html import escape

from freshness.durations import rounded, to_text
from freshness.page.labels import grade_of
from freshness.page.state import PAGE_SIZE, State
from freshness.page.views.markup import button, number, options, title

HEADINGS = ("#", "Document", "Age", "Similarity", "Factor", "Adjusted", "Move")
GRADES = {"": "Unjudged", "-1": "Outdated", "0": "0 Wrong", "1": "1 Right", "2": "2 Better"}
GRADES |= {"3": "3 Best"}


def comparison(state: State) -> str:
    ranking, (order, ranks) = state.ranking, state.before
    first = state.visible.start + 1
    old, new = order[state.visible], ranking.order[state.visible]
    before = "".join(
        f'<li data-row="{ranking.hits[n]}"><b>{rank}</b>'
        f"<span>{title(state, ranking.hits[n])}</span></li>"
        if rank - first in state.in_sight
        else "<li data-keep></li>"
        for rank, n in enumerate(old, first)
    )
    rows = "".join(
        _row(state, n, rank, ranks[n] - rank)
        if rank - first in state.in_sight
        else "<tr data-keep>"
        for rank, n in enumerate(new, first)
    )
    headings = "".join(f'<th scope="col">{heading}</th>' for heading in HEADINGS)
    digits = len(str(first + len(new)))
    return (
        f"{_top(state)}<fieldset{' disabled' * bool(state.problem)}>"
        f'<div class="compare{" grading" * state.grading}" '
        f'style="--rows:{len(new)};--digits:{0.8 + 0.55 * digits:.2f}rem">'
        f'<div class="before"><h3>{"Pinned" if state.pinned else "Before"}</h3>'
        f"<ol>{before}</ol></div>"
        f"{_lines(state, old, new)}"
        f'<table id="results" aria-label="The new order">'
        f'<thead><tr>{headings}<th scope="col"><span class="hidden-text">Actions</span></th></tr>'
        f"</thead><tbody>{rows}</tbody></table></div></fieldset>{_bottom(state)}"
    )


def _lines(state: State, old: list[int], new: list[int]) -> str:
    """A document with one of its places on another page has a line that runs off that edge."""
    ranking, (_, ranks) = state.ranking, state.before
    start, edge = state.visible.start, len(new) + 1
    places = {n: place for place, n in enumerate(new)}
    above = set(ranking.order[:start])
    paths = []
    for n in dict.fromkeys(old + new):
        left = min(max(ranks[n] - 1 - start, -2), edge)
        right = places.get(n, -2 if n in above else edge)
        style = "up" if right < left else "down" if right > left else ""
        paths.append(
            f'<path class="{style}" data-row="{ranking.hits[n]}" '
            f'd="M1,{left + 0.5}C5,{left + 0.5} 5,{right + 0.5} 10,{right + 0.5}"/>'
        )
    return (
        f'<svg class="lines" viewBox="0 0 10 {len(new)}" preserveAspectRatio="none" '
        f'aria-hidden="true">{"".join(paths)}</svg>'
    )


def _row(state: State, n: int, rank: int, move: int) -> str:
    ranking = state.ranking
    row, factor, adjusted = ranking.hits[n], ranking.factors[n], ranking.adjusted[n]
    made = state.memo(
        "rows",
        (
            state.results,
            state.query,
            state.grading,
            state.opened,
            dict(state.drafts),
            state.data.qrels,
            state.own_grades,
        ),
        dict[int, tuple[str, str, str]],
    )
    if row not in made:
        if len(made) > 10 * PAGE_SIZE:
            made.clear()
        made[row] = _fixed_parts(state, row)
    opening, inputs, tools = made[row]
    shown = [number(factor), number(adjusted)]
    if not factor and underflowed(state, n):
        shown = ["&lt;1e-308", shown[1] if adjusted or not ranking.scores[n] else "&lt;1e-308"]
    moved = f'up">+{move}' if move > 0 else f'down">−{-move}' if move else '">0'
    return (
        f'{opening} data-adjusted="{adjusted!r}"><td>{rank}</td>{inputs}<td>{shown[0]}</td>'
        f'<td>{shown[1]}</td><td class="{moved}</td>{tools}</tr>'
    )


def underflowed(state: State, n: int) -> bool:
    """Whether a factor of 0 stands for one too small to hold, which still decides the order."""
    past_grace = max(state.ranking.effective_ages[n] - state.decay.grace, 0)
    return state.decay.log_curve([past_grace])[0] > -math.inf


def _fixed_parts(state: State, row: int) -> tuple[str, str, str]:
    """The parts of a row that no setting changes, and so that a drag need not make again."""
    results, name = state.results, title(state, row)
    age, evergreen = results.ages[row], bool(results.evergreen and results.evergreen[row])

    def cell(what: str, label: str, text: str) -> str:
        text, error = state.drafts.get((row, what), (text, ""))
        note = f"{what}-{row}-note"
        problem = f' aria-invalid="true" aria-describedby="{note}"' if error else ""
        return (
            f'<td><input id="{what}-{row}" type="text" name="cell.{what}" value="{escape(text)}" '
            f'aria-label="{label} of {name}" autocomplete="off"{problem}'
            f"{' placeholder=undated' * (what == 'age')}>"
            + (error and f'<p id="{note}" class="error" role="alert">{escape(error)}</p>')
            + "</td>"
        )

    def tool(action: str, symbol: str, label: str, state_html: str = "") -> str:
        named = f'id="{action}-{row}" title="{label}" aria-label="{label}: {name}" {state_html}'
        return button(action, symbol, html=named)

    inputs = (
        cell("title", "Title", results.titles[row])
        + cell("age", "Age", "" if age is None else to_text(rounded(age, 4 if age > 999 else 3)))
        + cell("score", "Similarity", number(results.scores[row]))
    )
    tools = (
        tool("evergreen", "∞", "Evergreen", f'aria-pressed="{str(evergreen).lower()}"')
        + tool("explain", "?", "Explain", f'aria-expanded="{str(state.opened == row).lower()}"')
        + tool("remove", "×", "Remove")
    )
    if state.grading:
        grade = grade_of(state, state.query, row)
        chosen = "" if grade is None else str(grade)
        tools = (
            f'<select id="grade-{row}" name="cell.grade" aria-label="Grade of {name}">'
            f"{options(GRADES | {chosen: GRADES.get(chosen, chosen)}, chosen)}</select>{tools}"
        )
    opening = f'<tr id="row-{row}" data-row="{row}" data-id="{escape(results.ids[row])}"'
    opening += " data-invalid" * any(place[0] == row for place in state.drafts)
    return opening, inputs, f"<td>{tools}</td>"


def _top(state: State) -> str:
    size, last = len(state.ranking), (len(state.ranking) - 1) // PAGE_SIZE
    hint, pager = '<span class="hint grow">Type over any title, age or similarity.</span>', ""
    if last > 0:
        page, visible = state.page, state.visible
        pager = (
            f'<span class="hint">{visible.start + 1:,} to {min(visible.stop, size):,} '
            f"of {size:,}</span>"
            + button("page", "Previous", page - 1, f'id="previous"{" disabled" * (page == 0)}')
            + button("page", "Next", page + 1, f'id="next"{" disabled" * (page == last)}')
        )
    return f'<div class="bar"><h2>Before and after</h2>{hint}{pager}</div>'


def _bottom(state: State) -> str:
    def tool(action: str, label: str, enabled: object = True, html: str = "") -> str:
        return button(action, label, html=f"{html}{' disabled' * (not enabled)}")

    fresh = bool(state.ranking) and not state.stale
    pressed = f'class="full-only" aria-pressed="{str(state.grading).lower()}"'
    return (
        '<div class="bar">'
        + tool("add_row", "Add row", not state.problem)
        + tool("undo", "Undo", state.history or state.drafts, 'id="undo"')
        + tool("grade_rows", "Grade rows", html=pressed)
        + '<span class="grow"></span>'
        + tool("save.grades", "Download grades", html='class="full-only"') * state.grading
        + tool("save.csv", "Download CSV", fresh, 'class="full-only"')
        + tool("save.markdown", "Copy as Markdown", fresh, 'class="full-only"')
        + "</div>"
    )
