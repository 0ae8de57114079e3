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
        |\[[ \t\r]*+$
        |^\w++=(?=[^\n]*[\[{])
    )""",
    re.VERBOSE | re.MULTILINE,
)
_SEPARATORS = re.compile(r"[\s,;]*+")
_LONGEST = 10_000  # a heading's length, which bounds each search for the end of its line
_PROMPT = re.compile(r">>> |\.\.\. |In \[\d*\]:|\$ |//")
_REMAINS = re.compile(r"""["']\s?:\s?["'\d\[{]|^[\]})]|^[^=]++=.*[\])}],?$""")
_LABEL = re.compile(r"(?i)(?:query|question|q|results for)(?: ?#?\d+)?\s*[:=]\s*(?=\S)")
_NO_HEADING = re.compile(r"(?i)data|extra_info|out\[\d+\]|")


def read_response(text: str, options: ReadOptions, limits: Limits) -> Sheet:
    parser = Parser(text)
    sheet = Sheet("", response=True)
    sections = _sections(parser, sheet, limits)
    documents = [document for _, section in sections for document in section]
    sheet.format = "a print" if not parser.is_json else "JSON" + " Lines" * (len(documents) > 1)
    score = (options.score_field or "").rpartition(".")[2]
    if all(len(section) == 1 and is_hit(section[0], score) for _, section in sections):
        sections = [("", documents)]  # a heading over each hit names no query
    groups = [
        group
        for heading, section in sections
        for group in find_groups(section, heading if len(sections) > 1 else "", score)
    ]
    if len(sections) == len(groups) == 1 and sections[0][0]:
        groups = [groups[0]._replace(name=groups[0].name or sections[0][0])]
    if not any(group.hits for group in groups):
        groups = _unscored(documents)
    if parser.cuts:
        sheet.notices.append(
            f"The print is cut ({parser.cuts[0]}), so only {sum(len(g.hits) for g in groups):,} "
            "hits are read. For all of them, paste print([list(hits) for hits in result])."
        )
    return to_fields(sheet, groups, limits)


def _sections(parser: Parser, sheet: Sheet, limits: Limits) -> list[tuple[str, list[Any]]]:
    """The documents, each run of them with the heading above it."""
    text, position = parser.text, 0
    sections: list[tuple[str, list[Any]]] = []
    above: list[str] = []
    count = 0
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
        heading = _heading(above)
        if heading or not sections:
            sections.append((heading, []))
        sections[-1][1].append(document)
        above.clear()
        limits.check_rows(count := count + 1)
    if left := _heading(above):
        sheet.notices.append(f"Text after the last hit is left out: {quoted(left)}.")
    return sections


def _heading(lines: list[str]) -> str:
    """The query that some lines of text name: the one labelled so, or else the last."""
    lines = [line.strip("#=*-_:~ \t") for line in lines if not _PROMPT.match(line)]
    labelled = [line[match.end() :] for line in lines if (match := _LABEL.match(line))]
    plain = [line for line in lines if not _NO_HEADING.fullmatch(line)]
    return (labelled or plain or [""])[-1].strip("'\"")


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
