"""The old and the new order side by side, with a line joining each document's two places."""

from freshness.page.state import PAGE_SIZE, State
from freshness.page.views.markup import button, title
from freshness.page.views.row import HEADINGS, table_row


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
        table_row(state, n, rank, ranks[n] - rank)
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
