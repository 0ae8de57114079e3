"""The head of Compare: which query, one sentence on what changed, and the notices."""

from html import escape
from operator import ne

from freshness.notices import Notice
from freshness.page.state import State
from freshness.page.views.markup import button, options, query_name, stale_badge, title

MOST_LISTED = 2000  # queries in the picker at once
COUNTED = 1000  # moves further down interest nobody, and counting them slows a drag
QUICK_TO_CURE = 2000  # up to this many rows, a remedy is found in time to name it on its button


def queries(state: State) -> str:
    names = list(state.results.queries)
    if len(names) < 2:
        return ""
    place = names.index(state.query)
    start = max(0, place - MOST_LISTED // 2)
    nearby = range(start, min(start + MOST_LISTED, len(names)))
    choices = {str(n): query_name(state, names[n]) for n in nearby}
    return (
        '<label for="query">Query</label>'
        '<select id="query" name="query" autocomplete="off">'
        f"{options(choices, str(place))}</select>"
        + button("query", "‹", place - 1, 'id="previous-query" aria-label="Previous query"')
        + button("query", "›", place + 1, 'id="next-query" aria-label="Next query"')
    )


def summary(state: State) -> str:
    ranking, (order, ranks) = state.ranking, state.before
    if not ranking:
        return "No documents. Add a row, or paste your results."
    new, old = ranking.order[0], order[0]
    first = f"<strong>{title(state, ranking.hits[new])}</strong>"
    moved = sum(map(ne, ranking.order[:COUNTED], order))
    among = f"the first {COUNTED:,}" if len(ranking) > COUNTED else f"{len(ranking):,}"
    count = f"{moved:,} of {among} documents move"
    if ranking.order == order:
        sentence = f"Nothing moves, and {first} stays first."
    elif new == old:
        sentence = f"{first} stays first; {count}."
    else:
        sentence = (
            f"{first} rises from {_nth(ranks[new])} to 1st, and "
            f"<strong>{title(state, ranking.hits[old])}</strong> falls to "
            f"{_nth(ranking.order.index(old) + 1)}{f'; {count}' * (moved > 2)}."
        )
    return (
        stale_badge(state)
        + '<span class="badge">Against the pin</span> ' * bool(state.pinned)
        + sentence
    )


def _nth(rank: int) -> str:
    endings = {} if rank % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{rank:,}{endings.get(rank % 10, 'th')}"


def notices(state: State) -> str:
    return "".join(
        f'<p class="notice{" quiet" * (notice.kind in ("undated", "future"))}">'
        f"{escape(notice)} {_remedy(state, notice)}</p>"
        for notice in state.ranking.notices
    )


def _remedy(state: State, notice: Notice) -> str:
    if notice.kind in ("undated", "future"):
        return ""
    if notice.kind == "equal-ages":
        used = state.reading.used["date_field"].split(",")[0] if state.reading else ""
        others = [
            button("read.date_field", f"Use {field.path}", field.path)
            for field in (state.reading.date_fields if state.reading else [])
            if field.path != used and field.oldest > field.youngest
        ]
        return " ".join(others) or button("setting.model", "Turn decay off", "none")
    if len(state.ranking) > QUICK_TO_CURE:
        return button("remedy", "Find a better setting", notice.kind)
    return button("remedy", f"Use {notice.remedy}", notice.kind) if notice.remedy else ""
