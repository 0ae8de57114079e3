"""The head of Compare: one sentence on what changed, and the notices."""

from operator import ne

from markupsafe import Markup

from freshness.markup import NOTHING, html, join
from freshness.notices import Notice
from freshness.page.collection import EXAMPLE
from freshness.page.state import State
from freshness.page.views.controls import button, stale_badge
from freshness.page.views.wording import title
from freshness.policy import Policy

COUNTED = 1000  # moves further down interest nobody, and counting them slows a drag
QUICK_TO_CURE = 2000  # up to this many rows, a remedy is found in time to name it on its button
QUIET = ("undated", "future")


def summary(state: State) -> Markup:
    if not state.ranking:
        return html("No documents. Add a row, or paste your results.")
    pinned = (
        html('<span class="badge">Against the pin</span> ') if state.entries.pinned else NOTHING
    )
    return join([stale_badge(state), pinned, _sentence(state)])


def _sentence(state: State) -> Markup:
    ranking, (order, ranks) = state.ranking, state.before
    new, old = ranking.order[0], order[0]
    first = html("<strong>{title}</strong>", title=title(state, ranking.hits[new]))
    if ranking.order == order:
        return html("Nothing moves, and {first} stays first.", first=first)
    moved = sum(map(ne, ranking.order[:COUNTED], order))
    among = f"the first {COUNTED:,}" if len(ranking) > COUNTED else f"{len(ranking):,}"
    count = f"; {moved:,} of {among} documents move"
    if new == old:
        return html("{first} stays first{count}.", first=first, count=count)
    return html(
        "{first} rises from {was} to 1st, and <strong>{other}</strong> falls to {now}{count}.",
        first=first,
        was=_nth(ranks[new]),
        other=title(state, ranking.hits[old]),
        now=_nth(ranking.order.index(old) + 1),
        count=count if moved > 2 else "",
    )


def _nth(rank: int) -> str:
    endings = {} if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{rank:,}{endings.get(rank % 10, 'th')}"


def notices(state: State) -> Markup:
    found = [(notice, _remedy(state, notice)) for notice in state.ranking.notices]
    return rule_notices(state) + _listed(found)


def _listed(found: list[tuple[Notice, Markup]]) -> Markup:
    return join(
        html(
            '<p class="{style}">{notice} {remedy}</p>',
            style="notice quiet" if notice.kind in QUIET else "notice",
            notice=notice,
            remedy=remedy,
        )
        for notice, remedy in found
    )


def rule_notices(state: State) -> Markup:
    """Rules that fit nothing were probably made for other results, so one click drops them."""
    unmatched = state.unmatched
    drop = button("remove_rules", "Remove all rules") if state.policy.fields else NOTHING
    if unmatched and state.collection.pieces[0].read is EXAMPLE:
        return _listed([(Notice("The rules need fields that this example does not have."), drop)])
    return _listed([(one, drop if one is unmatched[-1] else NOTHING) for one in unmatched])


def _remedy(state: State, notice: Notice) -> Markup:
    if notice.kind in QUIET:
        return NOTHING
    if notice.kind == "equal-ages":
        return _other_dates(state) or button("setting.model", "Turn decay off", "none")
    if len(state.ranking) > QUICK_TO_CURE:
        return button("remedy", "Find a better setting", notice.kind)
    if not notice.remedy:
        return NOTHING
    return button("remedy", f"Use {Policy.of(notice.remedy).decay}", notice.kind)


def _other_dates(state: State) -> Markup:
    piece = state.home.piece
    if not (reading := piece.read.reading) or piece.input.number != state.selected.number:
        return NOTHING
    used = reading.used["date_field"].split(",")[0]
    others = (one for one in reading.date_fields if one.path != used and one.oldest > one.youngest)
    return join((button("read.date_field", f"Use {one.path}", one.path) for one in others), " ")
