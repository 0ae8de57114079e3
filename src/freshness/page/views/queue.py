"""The card of the grading queue. It hides ranks and scores, which would sway the grader."""

from markupsafe import Markup

from freshness.markup import NOTHING, html, join
from freshness.page import queue, tuner
from freshness.page.state import State
from freshness.page.views.controls import button, problem, progress
from freshness.page.views.wording import counted
from freshness.results import Results
from freshness.values.durations import rounded, to_words

# Each grade's key and name.
GRADES = {
    0: ("0", "Not relevant"),
    1: ("1", "Relevant"),
    2: ("2", "Exactly right"),
    -1: ("x", "Outdated"),
}
SHORTEST_TEXT = 30  # characters; anything shorter is a label and not the hit's text


def queue_card(state: State) -> Markup:
    job, turn = state.jobs.get(queue.QUEUE), queue.turn(state)
    if turn:
        body = _hit(state, turn)
    elif not job:
        body = NOTHING  # until the first search has ended, whose progress is just below
    elif job.running:
        body = progress(queue.QUEUE, job, "Finding the next hit")
    elif job.error:
        body = problem(job.error)
    else:
        body = html("<p>The likely settings agree on every hit that is left.</p>")
    finished = state.collection.grades.keys() - {tuner.unfinished_query(state)}
    return html(
        '<div id="queue" class="card stack"><div class="bar"><h2 class="grow">Grade the hits that '
        'matter</h2><span id="queue-count" class="hint">{count} graded</span>{close}</div>{body}'
        "</div>",
        count=counted(len(finished), "query", "queries"),
        close=button("close_queue", "Done", id="close-queue"),
        body=body,
    )


def _hit(state: State, turn: queue.Turn) -> Markup:
    results, row = state.results, turn.row
    query = results.query_texts.get(turn.query) or turn.query or "Unnamed query"
    title, age = results.titles[row] or results.ids[row], results.ages[row]
    text = _text(results, row, shown=(title, query))
    if not text and title == results.ids[row]:
        text = "To read each hit here, add a title or text column to your results."
    keys = [
        _key("judge", name, key, grade, id=f"judge-{key}") for grade, (key, name) in GRADES.items()
    ]
    started = turn.query == tuner.unfinished_query(state) and turn.done > 0
    more = [
        _key("undo", "Undo", "u", id="queue-undo", disabled=not state.history.past),
        _key("skip_query", "Skip this query", "s", id="queue-skip", disabled=started),
    ]
    return html(
        '<div class="stack" aria-live="polite"><p id="queue-query">{query}</p>'
        '<div id="queue-hit" tabindex="0" data-document="{document}"><h3>{title}</h3>'
        '<p class="hint">{age}</p><p>{text}</p></div></div><div class="keys">{keys}</div>'
        '<div class="bar"><span id="queue-place" class="hint grow">Hit {place} of {total}. '
        "A query counts once its last is graded.</span>{more}</div>",
        query=query,
        document=(results.documents or results.ids)[row],
        title=title,
        age="No date" if age is None else f"{to_words(rounded(max(age, 0), 2))} old",
        text=text,
        keys=join(keys),
        place=turn.done + 1,
        total=turn.total,
        more=join(more),
    )


def _key(action: str, name: str, key: str, value: object = "", **more: object) -> Markup:
    label = html('<kbd aria-hidden="true">{key}</kbd> {name}', key=key, name=name)
    return button(
        action, label, value, data_key=key, data_repeat=True, aria_keyshortcuts=key, **more
    )


def _text(results: Results, row: int, shown: tuple[str, ...]) -> str:
    """The longest of the row's other fields."""
    cells = (results.fields[name][row] for name in results.passed)
    texts = [cell for cell in cells if isinstance(cell, str) and cell not in shown]
    longest = max(texts, key=len, default="")
    return longest if len(longest) >= SHORTEST_TEXT else ""
