"""Text that holds responses: one, one a line, or several under headings."""

import re
from collections import Counter
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.reading import engines
from freshness.reading.formats.flattening import from_groups
from freshness.reading.formats.hit_shapes import Group, HitFinder, is_rank_or_time
from freshness.reading.formats.parser import Parser
from freshness.reading.formats.text import HEAD_SIZE
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps, finish, within

# Where a value begins. It asks for more than a bracket, since headings have those too.
OPENER = re.compile(
    r"""(?<![^\s:=,\]}])(?:
        (?:[\[(][ \t]*+){0,3}+(?:\{\s*+(?:["'}/]|[\w$]++:)
            |(?:[a-z]\w*+\.)*+[A-Z]\w*+(?:\[[\w., ]++\])?\(\s*+(?:\w++=|\{))
        |\[\s*+(?:[\[\]"'{]|\(\s*+(?:["'\[]|[\d.]++,|[\w.]++\()|[\w.]++\(|<Record|//|/\*)
        |\[\s*+[A-Z]\w*+\ \{|Result\{\d
        |\[[ \t\r]*+$
        |^\w++=(?=[^\n]*[\[{])
    )""",
    re.VERBOSE | re.MULTILINE,
)
_SEPARATORS = re.compile(r"[\s,;]*+")
_LONGEST = 10_000  # a heading's length, which bounds each search for the end of its line
_PROMPT = re.compile(r">>> |\.\.\. |In \[\d*\]:|\$ |//|[\w \[\]-]{0,80}> db\.")
_REMAINS = re.compile(r"""["']\s?:\s?["'\d\[{]|^[\]})]|^[^=]++=.*[\])}],?$""")
_LABEL = re.compile(
    r"(?i)(?:(?<![^\s\]])query|^question|^q|\bresults for)(?: ?#?\d+)?\s*[:=]\s*(?=\S)"
)
_NO_HEADING = re.compile(r"(?i)data|extra_info|out\[\d+\]|")
_LANDMARK = re.compile(r"""["']?\b\w{1,40}+["']?[:=]|\w{0,40}+[({\[]""")  # a key or a bracket


class _Document(NamedTuple):
    """A value at the top level of the text, with the heading above it."""

    heading: str
    value: Any


def read_response(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    finder = HitFinder(options)
    _refuse_too_many_hits(text, finder, limits)
    parser = Parser(text)
    documents: list[_Document] = []
    left_over = yield from within(0, 0.9, _parse(parser, documents, limits))
    sections, between = _sections(documents, finder)
    for each_finder in (finder, HitFinder(options, is_rank_or_time)):
        groups: list[Group] = []
        for heading, values in sections:
            groups += each_finder.groups(values, heading)
            yield 0.9
        if any(group.hits for group in groups):
            break
    else:
        groups = [_first_records([document.value for document in documents])]

    notices = []
    if left_over:
        notices.append(f"Text after the last hit is left out: {quoted(left_over)}.")
    if between:
        notices.append(
            f"Text between hits, such as {quoted(between)}, is left out. "
            "To start another query, write a line such as Query: reset password."
        )
    if parser.cuts:
        notices.append(
            f"The print is cut ({parser.cuts[0]}), so only {sum(len(g.hits) for g in groups):,} "
            f"hits are read. {engines.CUT_PRINT_ADVICE}"
        )
    json_format = "jsonl" if len(documents) > 1 else "json"
    format = json_format if parser.is_json else "print"
    return (yield from within(0.9, 1, from_groups(format, groups, limits, notices)))


def _refuse_too_many_hits(text: str, finder: HitFinder, limits: Limits) -> None:
    """Count the hits without parsing them all, which could take a minute.

    Only the head is parsed. Keys and brackets that come once a hit there are then counted in the
    whole text, and the rarest of them is believed.
    """
    limits.check_rows(text.count("\n{") + int(text.startswith("{")))  # JSON Lines
    if len(text) < max(HEAD_SIZE, 5 * limits.rows):
        return
    parser = Parser(text[:HEAD_SIZE])
    documents: list[_Document] = []
    hits = 0
    with suppress(FreshnessError):  # the head ends in the middle of something
        finish(_parse(parser, documents, limits))
    for part in [[document.value for document in documents], *parser.unfinished()]:
        with suppress(FreshnessError):
            hits += sum(len(group.hits) for group in finder.groups(part))
    if hits < 50:
        return  # hits of this size reach the limit on size first
    counts = Counter(_LANDMARK.findall(parser.text))
    # The last hit may be unfinished, and one landmark may be the end of another.
    once = [mark for mark, count in counts.items() if hits <= count <= hits + 1]
    once = [mark for mark in once if parser.text.count(mark) == counts[mark]][-4:]
    limits.check_rows(min(map(text.count, once), default=0))


def _parse(parser: Parser, documents: list[_Document], limits: Limits) -> Steps[str]:
    """Add each value in the text to `documents`, and return any heading that is left over."""
    text, position = parser.text, 0
    above: list[str] = []
    while position < len(text):
        start = _SEPARATORS.match(text, position).end()  # type: ignore[union-attr]
        if text.startswith("{", start) or OPENER.match(text, start):
            value = yield from parser.document(start)
            documents.append(_Document(_heading(above) if above else "", value))
            limits.check_rows(len(documents))
            position, above = parser.position, []
            continue
        stop = text.find("\n", start, start + _LONGEST) + 1 or start + _LONGEST
        opener = None if _PROMPT.match(text, start) else OPENER.search(text, start, stop)
        position = opener.start() if opener else stop
        line = text[start:position].strip()
        if not _PROMPT.match(line) and not _LABEL.match(line) and _REMAINS.search(line):
            raise parser.error(start)  # the remains of a hit must not pass for a heading
        above.append(line)
    return _heading(above)


def _heading(lines: list[str]) -> str:
    """Of some lines of text, the last that is labelled as a query, or else the last."""
    lines = [line.strip("#=*-_:~ \t") for line in lines if not _PROMPT.match(line)]
    plain = [line for line in lines if not _NO_HEADING.fullmatch(line)]
    return (list(filter(_LABEL.search, lines)) or plain or [""])[-1]


def _sections(
    documents: list[_Document], finder: HitFinder
) -> tuple[list[tuple[str, list[Any]]], str]:
    """The values under each query's heading, and the first text between hits that names none.

    Text such as `Result 2` or a log's prefix names no query. So unless it is labelled, a heading
    counts only where there are several and they do not each stand over a single hit.
    """
    later = documents[1:]
    unlabelled_count = (
        any(heading for heading, _ in later)
        and not any(_LABEL.search(heading) for heading, _ in documents if heading)
        and not all(heading and finder.is_hit(value) for heading, value in later)
    )
    sections: list[tuple[str, list[Any]]] = [("", [])]
    between = ""
    for place, (heading, value) in enumerate(documents):
        name = ""
        if heading and (label := _LABEL.search(heading)):
            name = heading[label.end() :].strip("'\"")
        elif unlabelled_count:
            name = heading.strip("'\"")
        if name and name != sections[-1][0]:
            sections.append((name, []))
        elif place and heading and not name and not between and finder.is_hit(value):
            between = heading
        sections[-1][1].append(value)
    return [section for section in sections if section[1]], between


def _first_records(values: list[Any]) -> Group:
    """Failing hits, the outermost list of objects, whose fields the user may be able to name."""
    level: list[Any] = [values] if len(values) > 1 else values
    while level:
        for node in level:
            if isinstance(node, list) and node and all(isinstance(each, dict) for each in node):
                return Group("", node, {})
        nested = (node for node in level if isinstance(node, list | dict))
        level = list(chain.from_iterable(n.values() if isinstance(n, dict) else n for n in nested))
    raise FreshnessError("The response holds no hits with scores")
