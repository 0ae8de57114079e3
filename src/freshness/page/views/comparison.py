"""The old and the new order side by side, with a line joining each document's two places."""

from markupsafe import Markup

from freshness.markup import NOTHING, attributes, html, join
from freshness.page.state import PAGE_SIZE, State
from freshness.page.views.controls import button
from freshness.page.views.header import undo_and_redo
from freshness.page.views.row import HEADINGS, table_row
from freshness.page.views.wording import title

# What a drag leaves as it is, for being off screen.
_KEPT_ITEM, _KEPT_ROW = html("<li data-keep></li>"), html("<tr data-keep>")
_HEADINGS = join(html('<th scope="col">{heading}</th>', heading=heading) for heading in HEADINGS)


def comparison(state: State) -> Markup:
    ranking, (order, ranks), place = state.ranking, state.before, state.place
    first, rulings = state.visible.start + 1, ranking.rulings
    old, new = order[state.visible], state.shown
    # Held rows stay where they are, but tell their true ranks.
    new_ranks = [ranking.order.index(n) + 1 if place.held else first + k for k, n in enumerate(new)]
    before = (
        html(
            '<li data-row="{row}"><b>{rank}</b><span>{title}</span></li>',
            row=ranking.hits[n],
            rank=rank,
            title=title(state, ranking.hits[n]),
        )
        if rank - first in state.in_sight
        else _KEPT_ITEM
        for rank, n in enumerate(old, first)
    )
    rows = (
        table_row(state, n, new_ranks[line], ranks[n]) if line in state.in_sight else _KEPT_ROW
        for line, n in enumerate(new)
    )
    styles = {"grading": place.grading, "ruled": rulings.rules or rulings.outdated}
    return html(
        '{top}<fieldset{disabled}><div class="compare {styles}" '
        'style="--rows:{size};--digits:{digits:.2f}rem">'
        '<div class="before"><h3>{heading}</h3><ol>{before}</ol></div>{lines}'
        '<table id="results" aria-label="The new order"><thead><tr>{headings}'
        '<th scope="col"><span class="hidden-text">Actions</span></th></tr></thead>'
        "<tbody>{rows}</tbody></table></div></fieldset>{bottom}",
        top=_top(state),
        disabled=attributes(disabled=not state.editable),
        styles=" ".join(name for name, applies in styles.items() if applies),
        size=len(new),
        digits=0.8 + 0.55 * len(str(first + len(new))),
        heading="Pinned" if state.entries.pinned else "Before",
        before=join(before),
        lines=_lines(state, old, new),
        headings=_HEADINGS,
        rows=join(rows),
        bottom=_bottom(state),
    )


def _lines(state: State, old: list[int], new: list[int]) -> Markup:
    """A document with one of its places on another page has a line that runs off that edge."""
    ranking, (_, ranks) = state.ranking, state.before
    start, edge = state.visible.start, len(new) + 1
    places = {n: place for place, n in enumerate(new)}
    above = set(ranking.order[:start])
    paths = []
    for n in dict.fromkeys(old + new):
        left = min(max(ranks[n] - 1 - start, -2), edge)
        right = places.get(n, -2 if n in above else edge)
        path = html(
            '<path class="{style}" data-row="{row}" d="M1,{left}C5,{left} 5,{right} 10,{right}"/>',
            style="up" if right < left else "down" if right > left else "",
            row=ranking.hits[n],
            left=left + 0.5,
            right=right + 0.5,
        )
        paths.append(path)
    return html(
        '<svg class="lines" viewBox="0 0 10 {size}" preserveAspectRatio="none" aria-hidden="true">'
        "{paths}</svg>",
        size=len(new),
        paths=join(paths),
    )


def _top(state: State) -> Markup:
    size, page, visible = len(state.ranking), state.page, state.visible
    last, pager = (size - 1) // PAGE_SIZE, NOTHING
    if last > 0:
        pager = html(
            '<span class="hint">{first:,} to {last:,} of {size:,}</span>{back}{on}',
            first=visible.start + 1,
            last=min(visible.stop, size),
            size=size,
            back=button(
                "page", "Previous", page - 1, id="previous", disabled=page == 0, data_repeat=True
            ),
            on=button("page", "Next", page + 1, id="next", disabled=page == last, data_repeat=True),
        )
    waiting = state.place.held and state.shown != state.ranking.order[visible]
    return html(
        '<div class="bar"><h2>Before and after</h2><span class="hint grow">{hint}</span>'
        "{pager}</div>",
        hint="Press Enter to re-sort the rows."
        if waiting
        else "Type over any title, age or score.",
        pager=pager,
    )


def _bottom(state: State) -> Markup:
    tools = [button("add_row", "Add row", id="add-row", disabled=not state.editable)]
    if state.embedded:
        tools.append(undo_and_redo(state))
    else:
        tools.append(button("show_grades", "Grade rows", aria_pressed=state.place.grading))
        tools.append(html('<span class="grow"></span>'))
        if state.place.grading:
            tools.append(button("save.grades", "Download grades"))
        tools += [button("save.csv", "Download CSV"), button("save.markdown", "Copy as Markdown")]
    return html('<div class="bar">{tools}</div>', tools=join(tools))
