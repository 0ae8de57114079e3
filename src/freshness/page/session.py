"""What the full page keeps in `sessionStorage`, so that it survives a reload.

This is a stored format, in two records. The data record lists the contents of pastes and files, and
the view record holds all else, so that moving a slider does not rewrite the data.
"""

import base64
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from freshness.page.edits import Edit
from freshness.page.effects import Say
from freshness.page.entries import Draft, Entries, Place
from freshness.page.inputs import Input, Source
from freshness.page.link_documents import dump_layout, load_layout
from freshness.page.links import open_fragment
from freshness.page.row_keys import RowKey
from freshness.page.state import State
from freshness.page.visits import Visit, Visits, resume, visit_of
from freshness.policy import Policy

VERSION = 2
VIEW_KEY, DATA_KEY = "freshness.view", "freshness.data"
ROOM = 5_300_000  # characters; no browser stores more, so larger data is not even serialised
NOT_KEPT = "The results that this tab held were too large to keep over a reload."

Content = str | bytes


class Record(NamedTuple):
    view: str
    contents: list[Content]  # for `dump_data`; the view refers to them by place
    whole: bool  # whether it holds the inputs on show


def records(state: State, visits: Visits) -> list[Callable[[], Record]]:
    """Ways to keep the session, from the fullest to one that holds no inputs and always fits."""
    visit = visit_of(state)
    inputs = tuple(
        one if one.number in state.intake.problems else replace(one, last_good=None)
        for one in visit.entries.inputs
    )
    alone = {visits.current: visit._replace(entries=replace(visit.entries, inputs=inputs))}
    bare = {visits.current: visit._replace(entries=replace(visit.entries, inputs=(Input(),)))}
    return [
        lambda: _record(visits, visits.others | alone, whole=True),
        lambda: _record(visits, alone, whole=True),
        lambda: _record(visits, bare, whole=False),
    ]


def _record(visits: Visits, kept: dict[str, Visit], whole: bool) -> Record:
    contents: dict[Content, int] = {}

    def source(one: Source) -> dict[str, Any]:
        place = contents.setdefault(one.content, len(contents)) if one.content else None
        return one._asdict() | {"content": place}

    def input_(one: Input) -> dict[str, Any]:
        return vars(one) | {
            "source": source(one.source),
            "last_good": one.last_good and source(one.last_good),
            "layout": one.layout and dump_layout(one.layout),
        }

    def visit(one: Visit) -> dict[str, Any]:
        entries = one.entries
        return vars(entries) | {
            "pinned": entries.pinned and entries.pinned.to_dict(),
            "inputs": list(map(input_, entries.inputs)),
            "policy": one.policy.to_dict(),
            "place": {name: value for name, value in asdict(one.place).items() if name in _PLACE},
        }

    view = {"v": VERSION, "current": visits.current, "addresses": visits.addresses, "whole": whole}
    view["visits"] = {name: visit(one) for name, one in kept.items()}
    return Record(json.dumps(view), list(contents), whole)


_PLACE = ("view", "input", "query", "page", "grading")  # the parts of it that a reload keeps


def dump_data(contents: Sequence[Content]) -> str | None:
    """None if it is surely too large."""
    if sum(map(len, contents)) > ROOM:
        return None
    listed = [
        {"text": one} if isinstance(one, str) else {"base64": base64.b64encode(one).decode()}
        for one in contents
    ]
    return json.dumps({"v": VERSION, "contents": listed}, ensure_ascii=False)


def restore(
    state: State,
    view: str | None,
    data: str | None,
    fragment: str,
    mark: str = "",
    reloaded: bool = False,
) -> tuple[Visits, Say | None]:
    """Bring back a session, and then go to the entry of the history that the tab is at."""
    visits, warning = Visits(), ""
    try:
        shown, stored = json.loads(view or "{}"), json.loads(data or "{}")
        if 1 in (shown.get("v"), stored.get("v")):
            visits.addresses = _restore_version_1(state, shown, stored, reloaded)
        elif shown:
            visits = _restore(state, shown, stored)
            warning = "" if shown["whole"] else NOT_KEPT
    except (ValueError, LookupError, TypeError, AttributeError):
        warning = "What this tab held before the reload could not be read."
    said = visits.arrive(state, mark, "" if fragment in visits.addresses else fragment)
    state.warning = state.warning or warning
    return visits, said


def _restore(state: State, view: Any, data: Any) -> Visits:
    if view["v"] != VERSION:
        raise ValueError("unknown version")
    contents = list(map(_content, data.get("contents", [])))

    def source(one: Any) -> Source:
        content = "" if one["content"] is None else contents[one["content"]]
        fields = None if one["chosen_for"] is None else tuple(one["chosen_for"])
        version_1 = one.get("version_1", False)
        return Source(content, _pairs(one["choices"]), fields, one["labels"], version_1)

    def input_(one: Any) -> Input:
        decoded: dict[str, Any] = {
            "source": source(one["source"]),
            "last_good": one["last_good"] and source(one["last_good"]),
            "edits": tuple(_edit(*edit) for edit in one["edits"]),
            "layout": None if one["layout"] is None else load_layout(one["layout"]),
        }
        return Input(**one | decoded)

    def visit(one: Any) -> Visit:
        entries = Entries(
            one["form"],
            one["pinned"] and Policy.from_dict(one["pinned"]),
            tuple(map(input_, one["inputs"])),
            one["now"],
            one["options"],
            tuple(Draft(n, at, row and _key(row), *rest) for n, at, row, *rest in one["drafts"]),
        )
        return Visit(entries, Place(**one["place"]), Policy.from_dict(one["policy"]))

    visits = {name: visit(one) for name, one in view["visits"].items()}
    resume(state, visits.pop(view["current"]))
    return Visits(view["current"], visits, view["addresses"])


def _content(record: dict[str, str]) -> Content:
    return record["text"] if "text" in record else base64.b64decode(record["base64"])


def _pairs(listed: Any) -> tuple[tuple[str, str], ...]:
    return tuple((name, text) for name, text in listed)


def _key(listed: Any) -> RowKey:
    nth, query, cells = listed
    return RowKey(nth, query, _pairs(cells))


def _edit(what: str, key: Any, value: Any) -> Edit:
    return Edit(what, _key(key), tuple(map(_key, value)) if isinstance(value, list) else value)


def _restore_version_1(state: State, view: Any, data: Any, reloaded: bool) -> list[str]:
    """Returns the addresses that stand for this session."""
    if data:
        inputs = [
            Input(
                number,
                part["name"],
                Source(_content(part), _pairs(part["options"].items()), version_1=True),
                edits=tuple(Edit(what, RowKey(row), value) for what, row, value in part["edits"]),
            )
            for number, part in enumerate(data["parts"], 1)
        ]
        state.go(input=0)  # whichever holds the query
        if qrels := data["qrels"]:
            labels = Source(_content(qrels), labels=True)
            inputs.append(Input(len(inputs) + 1, qrels["name"], labels, unnamed_query=1))
        state.enter(inputs=tuple(inputs))
    if not view:
        return []
    open_fragment(state, view["link"])
    state.enter(form={**state.entries.form, **view["form"]})
    state.go(query=view["query"], page=view["page"])
    # The address trailed the last change by a moment, so a reload may bring an older one.
    return [view["link"], *(view["addresses"] if reloaded else [])]
