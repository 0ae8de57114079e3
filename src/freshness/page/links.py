"""Share links: the state in the URL fragment, which browsers never send to a host.

This is a stored format. A link made by any release must open in every later one.
"""

import json
from urllib.parse import parse_qsl, quote, urlencode

from freshness.errors import FreshnessError, quoted
from freshness.page.collection import EXAMPLE, Home
from freshness.page.entries import VIEWS, Place
from freshness.page.form import OPENING_FORM, is_field, read_form, to_form, under
from freshness.page.inputs import Input, Inputs, Source
from freshness.page.link_documents import HEADER, dump_layout, load_layout, write_documents
from freshness.page.state import State
from freshness.results import Layout
from freshness.values.dates import ORDERS, to_iso
from freshness.values.fields import name_words, take

VERSION = "2"
END = "end"  # the last key of a version 2 link, so that one cut short can be told
LONGEST = 500_000  # characters; Firefox takes addresses of up to about a million
TOO_MANY = "These documents are too many for a link. Share them as a CSV file."
THEMES = {"auto": "Reader’s choice", "light": "Light", "dark": "Dark"}
CUT_SHORT = "This link was cut short{}. Ask for it again, or copy it whole."
_TITLE_WORDS = ("title", "titles", "headline", "heading", "name", "subject")
_LONGEST_TYPED_TITLE = 120
_OPTIONS = ("tune.", "export.")
_RENAMED = {"metric": "tune.metric", "target": "export.target"}  # since version 1


def to_fragment(state: State, documents: bool = False, embed: bool = False) -> str:
    carried = ""
    if documents and state.entries.inputs != (Input(),):
        pinned = state.entries.pinned
        wanted = tuple(dict.fromkeys([*state.policy.fields, *(pinned.fields if pinned else ())]))
        key = (state.collection, wanted)
        carried = state.memo("link", key, lambda: _encoded(_documents(state, wanted)))
    if len(fragment := _fragment(state, carried, embed)) > LONGEST:
        raise FreshnessError(TOO_MANY)
    return fragment


def to_address(state: State) -> str:
    """The fragment for the address bar. It holds documents only while they are a link's own."""
    inputs = state.entries.inputs
    if not all(one.linked and not one.edits for one in inputs):
        return _fragment(state, "", embed=False)
    carried = state.memo("address", inputs, lambda: _encoded(_as_linked(inputs)))
    return _fragment(state, carried, embed=False)


def _fragment(state: State, carried: str, embed: bool) -> str:
    fields = {"v": VERSION, **to_form(state.policy)}
    if pinned := state.entries.pinned:
        fields |= {f"pinned.{name}": text for name, text in to_form(pinned).items()}
    if embed:
        fields |= {"embed": "1", "theme": state.place.theme}
    else:
        if state.place.view != VIEWS[0]:
            fields["view"] = state.place.view
        fields |= {name: text for name, text in state.entries.options.items() if text}
    if carried and state.query:
        fields["query"] = state.query
    return "&".join(filter(None, [_encoded(fields), carried, f"{END}=1"]))


def _encoded(fields: dict[str, str]) -> str:
    return urlencode(fields, safe=",", errors="replace", quote_via=quote)


def _documents(state: State, wanted: tuple[str, ...]) -> dict[str, str]:
    from freshness.tuning import write_qrels

    collection, results = state.collection, state.results
    if len(results.ids) > LONGEST // 20:
        raise FreshnessError(TOO_MANY)
    rows = (row for rows in results.queries.values() for row in rows)
    if all(results.ages[row] is None for row in rows):  # which the reader would refuse
        raise FreshnessError("A link needs at least one document with an age.")

    def title(query: str, row: int) -> str:
        return results.ids[row] if _is_body(collection.homes[query], row) else results.titles[row]

    fields = {} if results.query_times else {"now": to_iso(results.reference_time(0) // 1)}
    fields |= _layout(results.layout)
    order = collection.pieces[0].finder.used.get("date_format")
    if state.policy.outdated and order in ORDERS:  # its field may hold dates
        fields["date_format"] = order
    for query, home in collection.homes.items():
        if period := home.piece.input.periods.get(home.query):
            fields[f"period.{query}"] = period
    fields["documents"] = write_documents(results, title, collection.grade, wanted)
    # A relevant document that the search missed has no row, but lowers the figures all the same.
    documents, grades = results.documents or results.ids, collection.grades
    if any(grades[q].keys() - take(documents, results.queries.get(q, ())) for q in grades):
        fields["qrels"] = write_qrels(grades)
    return fields


def _is_body(home: Home, row: int) -> bool:
    """Whether a row's title is the document's own text, shown for want of a real title."""
    piece, row = home.piece, row - home.first_row
    given, field = piece.finder.results.titles, piece.finder.used.get("title_field", "")
    if row >= len(given) or piece.edited.results.titles[row] != given[row]:
        return False  # the user typed it
    if piece.read is EXAMPLE or "title_field" in piece.read.choices:
        return False
    words = name_words(field)
    if words[:1] == ("column",):  # typed rows, with no header to say
        return len(given[row]) > _LONGEST_TYPED_TITLE
    return not any(word.endswith(_TITLE_WORDS) for word in words)


def _layout(layout: Layout | None) -> dict[str, str]:
    record = dump_layout(layout or Layout())
    return {"layout": json.dumps(record, separators=(",", ":"))} if record else {}


def _as_linked(inputs: Inputs) -> dict[str, str]:
    fields: dict[str, str] = {}
    for one in inputs:
        fields |= dict(one.source.choices) | _layout(one.layout)
        fields |= {f"period.{query}": text for query, text in one.periods.items()}
        fields["qrels" if one.source.labels else "documents"] = str(one.source.content)
        if one.source.version_1:
            fields["documents_v"] = "1"
    return fields


def open_fragment(state: State, fragment: str) -> None:
    """Take on what a link holds. Without documents of its own, it leaves the user's in place."""
    state.warning = ""
    fields = dict(parse_qsl(fragment))
    version = fields.get("v", "1")
    if version not in ("1", VERSION):
        state.warning = f"This link is in format {quoted(version)}, from a newer Freshness."
        return
    if version == VERSION and END not in fields:
        fields.popitem()  # the cut may be within it
        for name in "documents", "qrels":
            fields.pop(name, None)
        state.warning = CUT_SHORT.format(", so any documents in it were not opened")
    if not fields:
        return
    fields = {_RENAMED.get(name, name): text for name, text in fields.items()}
    if "documents" in fields:
        state.enter(inputs=_inputs(state, fields), now="", drafts=())
        state.place = Place(query=fields.get("query", ""))
    pinned, faults = read_form(pin) if (pin := under(fields, "pinned.")) else (None, {})
    if faults:
        state.warning = f"This link’s pinned setting was left out: {next(iter(faults.values()))}."
    state.enter(
        form=OPENING_FORM | {name: text for name, text in fields.items() if is_field(name)},
        pinned=pinned,
        options={name: text for name, text in fields.items() if name.startswith(_OPTIONS)},
    )
    state.go(view=fields["view"] if fields.get("view") in VIEWS else VIEWS[0])


def _inputs(state: State, fields: dict[str, str]) -> Inputs:
    text, layout = fields["documents"], None
    if text.startswith(HEADER):
        if END not in fields and not text.endswith("\n"):  # as each line that the page writes does
            state.warning = CUT_SHORT.format(" by the look of it, so documents may be missing")
        try:
            layout = load_layout(json.loads(fields.get("layout", "{}")))
        except (ValueError, TypeError):
            layout, state.warning = Layout(), "This link’s field names for Export were not read."
    choices = tuple((name, fields[name]) for name in ("now", "date_format") if name in fields)
    # The page's own table is read alike by every version.
    version_1 = not layout and fields.get("documents_v", fields.get("v", "1")) == "1"
    source = Source(text, choices, version_1=version_1)
    documents = Input(1, "", source, periods=under(fields, "period."), layout=layout, linked=True)
    if "qrels" not in fields:
        return (documents,)
    labels = Source(fields["qrels"], labels=True)
    return documents, Input(2, "The link’s labels", labels, unnamed_query=1, linked=True)
