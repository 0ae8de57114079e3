"""Text that holds responses: one, one a line, or several under headings."""

import re
from itertools import chain
from typing import Any

from freshness.errors import FreshnessError, quoted
from freshness.reading.hits import Group, find_groups, is_hit, to_fields
from freshness.reading.options import Limits, ReadOptions
from freshness.reading.prints import Parser
from freshness.reading.sheet import Sheet

# Where a value begins. It asks for more than a bracket, since headings have those too.
OPENER = re.compile(
    r"""(?<![^\s:=,\]}])(?:
        (?:[\[(][ \t]*+){0,3}+(?:\{\s*+(?:["'}/]|[\w$]++:)
            |(?:[a-z]\w*+\.)*+[A-Z]\w*+\(\s*+(?:\w++=|\{))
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


def read_response(text: str, options: ReadOptions, limits: Limits) -> Sheet:
    limits.check_rows(text.count("\n{") + text.startswith("{"))  # JSON Lines, before parsing any
    parser = Parser(text)
    sheet = Sheet("", response=True)
    found = _documents(parser, sheet, limits)
    documents = [document for _, document in found]
    sheet.format = "a print" if not parser.is_json else "JSON" + " Lines" * (len(documents) > 1)
    score = (options.score_field or "").rpartition(".")[2]
    groups = [
        group
        for heading, section in _sections(found, sheet, score)
        for group in find_groups(section, heading, score)
    ]
    if not any(group.hits for group in groups):
        groups = _unscored(documents)
    if parser.cuts:
        sheet.notices.append(
            f"The print is cut ({parser.cuts[0]}), so only {sum(len(g.hits) for g in groups):,} "
            "hits are read. For all of them, paste print([list(hits) for hits in result])."
        )
    return to_fields(sheet, groups, limits)


def _documents(parser: Parser, sheet: Sheet, limits: Limits) -> list[tuple[str, Any]]:
    """Each value in the text, with the heading above it."""
    text, position = parser.text, 0
    found: list[tuple[str, Any]] = []
    above: list[str] = []
    while position < len(text):
        start = _SEPARATORS.match(text, position).end()  # type: ignore[union-attr]
        if not OPENER.match(text, start) and not text.startswith("{", start):
            stop = text.find("\n", start, start + _LONGEST) + 1 or start + _LONGEST
            opener = None if _PROMPT.match(text, start) else OPENER.search(text, start, stop)
            position = opener.start() if opener else stop
            line = text[start:position].strip()
            if not _PROMPT.match(line) and not _LABEL.match(line) and _REMAINS.search(line):
                raise parser.error(start)  # the remains of a hit must not pass for a heading
            above.append(line)
            continue
        document, position = parser.document(start)
        found.append((_heading(above) if above else "", document))
        above.clear()
        limits.check_rows(len(found))
    if left := _heading(above):
        sheet.notices.append(f"Text after the last hit is left out: {quoted(left)}.")
    return found


def _heading(lines: list[str]) -> str:
    """Of some lines of text, the last that is labelled as a query, or else the last."""
    lines = [line.strip("#=*-_:~ \t") for line in lines if not _PROMPT.match(line)]
    plain = [line for line in lines if not _NO_HEADING.fullmatch(line)]
    return (list(filter(_LABEL.search, lines)) or plain or [""])[-1]


def _sections(
    found: list[tuple[str, Any]], sheet: Sheet, score: str
) -> list[tuple[str, list[Any]]]:
    """The documents under each query's heading.

    Text such as `Result 2` or a log's prefix names no query. So unless it is labelled, a heading
    counts only where there are several and they do not each stand over a single hit.
    """
    plain = (
        any(heading for heading, _ in found[1:])
        and not any(_LABEL.search(heading) for heading, _ in found if heading)
        and not all(heading and is_hit(document, score) for heading, document in found[1:])
    )
    sections: list[tuple[str, list[Any]]] = [("", [])]
    between = ""
    for place, (heading, document) in enumerate(found):
        label = _LABEL.search(heading)
        name = (heading[label.end() :] if label else heading * plain).strip("'\"")
        if name and name != sections[-1][0]:
            sections.append((name, []))
        elif place and heading and not (name or between) and is_hit(document, score):
            between = heading
        sections[-1][1].append(document)
    if between:
        sheet.notices.append(
            f"Text between hits, such as {quoted(between)}, is left out. "
            "To start another query, write a line such as Query: reset password."
        )
    return [section for section in sections if section[1]]


def _unscored(documents: list[Any]) -> list[Group]:
    """Failing hits with scores, the first records there are, so that an error can list fields."""
    level: list[Any] = [documents] if len(documents) > 1 else documents
    while level:
        for node in level:
            if isinstance(node, list) and node and all(isinstance(each, dict) for each in node):
                return [Group("", node, {})]
        nested = (node for node in level if isinstance(node, list | dict))
        level = list(chain.from_iterable(n.values() if isinstance(n, dict) else n for n in nested))
    raise FreshnessError("The response holds no hits with scores")
