"""Share links: settings and view in the URL fragment, which browsers never send to a host.

This is a stored format. A link made by any release must open in every later one.
"""

from contextlib import suppress
from urllib.parse import parse_qsl, quote, urlencode

from freshness.decay import MODELS, Decay
from freshness.errors import FreshnessError, quoted
from freshness.page.data import Data, Part
from freshness.page.labels import grade_of, grades
from freshness.page.state import OPENING_FORM, VIEWS, State
from freshness.page.tuner import USUAL_METRIC
from freshness.parameters import PARAMETERS
from freshness.results import take

VERSION = "1"
LONGEST = 500_000  # characters; Firefox takes addresses of up to about a million
TOO_MANY = "These documents are too many for a link. Share them as a CSV file."
THEMES = {"auto": "Reader’s choice", "light": "Light", "dark": "Dark"}


def to_fragment(state: State, documents: bool = False, embed: bool = False) -> str:
    fields = {"v": VERSION, **state.decay.to_dict()}
    if state.pinned:
        fields |= {f"pinned.{name}": text for name, text in state.pinned.to_dict().items()}
    if embed:
        fields |= {"embed": "1", "theme": state.theme}
    else:
        view = {"view": state.view, "target": state.target}
        view |= {"metric": state.tuner.metric, "tune.model": state.tuner.model}
        view |= {f"export.{name}": text for name, text in state.export_options.items()}
        usual = {"view": VIEWS[0], "target": "python", "metric": USUAL_METRIC}
        fields |= {name: text for name, text in view.items() if text != usual.get(name, "")}
    fragment = urlencode(fields, quote_via=quote)
    if documents and state.data != Data():
        key = (state.loaded, state.data.qrels)
        fragment += f"&query={quote(state.query, safe='')}" * bool(state.query)
        fragment += state.memo("shared", key, lambda: _documents(state))
    if len(fragment) > LONGEST:
        raise FreshnessError(TOO_MANY)
    return fragment


def _documents(state: State) -> str:
    """Only what ranking and tuning use. The rest of a paste, such as its text, stays behind."""
    from freshness.tuning import write_qrels
    from freshness.writing import write_table

    results = state.results
    if len(results.ids) > LONGEST // 20:
        raise FreshnessError(TOO_MANY)
    header = "query_id query id doc_id title score age_days evergreen relevance".split()  # noqa: SIM905
    rows = [
        (
            query,
            results.query_texts.get(query),
            results.ids[row],
            results.documents and results.documents[row],
            results.titles[row],
            results.scores[row],
            results.ages[row],
            "true" if results.evergreen and results.evergreen[row] else None,
            grade_of(state, query, row),
        )
        for query, rows in results.queries.items()
        for row in rows
    ]
    fields = {"documents": write_table(header, rows)}
    # A relevant document that the search missed has no row, but lowers the figures all the same.
    documents, labels = results.documents or results.ids, grades(state)
    if any(labels[q].keys() - take(documents, results.queries[q]) for q in labels):
        fields["qrels"] = write_qrels(labels)
    return "&" + urlencode(fields, safe=",", errors="replace", quote_via=quote)


def open_fragment(state: State, fragment: str) -> None:
    """Take on what a link holds. Without documents of its own, it leaves the user's in place."""
    fields = dict(parse_qsl(fragment))
    if not fields:
        return
    if (version := fields.get("v", VERSION)) != VERSION:
        state.warning = f"This link is in format {quoted(version)}, from a newer Freshness."
        return

    def under(prefix: str) -> dict[str, str]:
        return {n.removeprefix(prefix): text for n, text in fields.items() if n.startswith(prefix)}

    if "documents" in fields:
        qrels = ("the link’s labels", fields["qrels"]) if "qrels" in fields else None
        data = Data((Part(content=fields["documents"]),), qrels)
        replacing = state.data not in (Data(), data)
        state.change_data(data, undoable=replacing)
        state.lost = "The link replaced your results." * replacing
        state.query = fields.get("query", "")
    state.form = OPENING_FORM | {n: fields[n] for n in ("model", *PARAMETERS) if n in fields}
    if state.form["model"] not in MODELS:
        state.warning = f"This link names an unknown model, {quoted(state.form['model'])}."
        state.form["model"] = OPENING_FORM["model"]
    state.pinned = None
    with suppress(FreshnessError):
        state.pinned = Decay.from_dict(under("pinned."))
    state.view = fields["view"] if fields.get("view") in VIEWS else VIEWS[0]
    state.target = fields.get("target", "python")
    state.export_options = under("export.")
    state.tuner.metric = fields.get("metric", USUAL_METRIC)
    state.tuner.model = fields.get("tune.model", "")
