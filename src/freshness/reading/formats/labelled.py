"""Hits written a field to a line, such as `Title: Pricing` and then `Score: 0.91`."""

import re
from typing import Any

from freshness.errors import FreshnessError
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number
from freshness.reading.formats.flattening import from_groups
from freshness.reading.formats.hits import Group
from freshness.reading.formats.text import count_lines, head_lines, lines
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import BLOCK, Steps

_LINE = re.compile(r"[ \t]*+(?:- )?([^\W\d][\w ]{0,30}):(?: (.*))?")


def is_labelled(head: str) -> bool:
    """Whether a score and another known field each have a line to themselves."""
    fields = {line[1]: line[2] for line in map(_LINE.fullmatch, head_lines(head)) if line}
    scores = [value for name, value in fields.items() if vocabulary.is_score(name)]
    others = [name for name in fields if vocabulary.key(name) not in vocabulary.QUERY]
    scored = any(is_number(value) or value == "None" for value in scores)
    return scored and sum(map(vocabulary.is_known, others)) > 1


def read_labelled(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    """A hit begins wherever the first label comes again. `Query:` begins another query."""
    groups = [Group("", [], {})]
    hit: dict[str, list[str]] = {}
    first_label = label = ""
    expected, count = count_lines(text), 0
    for number, line in enumerate(lines(text)):
        line = line.rstrip()
        found = _LINE.fullmatch(line)
        name, value = found.groups("") if found else ("", "")
        if name.lower() == "query":
            groups.append(Group(value, [], {}))
        elif name and name == (first_label := first_label or name):
            hit, label = {name: [value]}, name
            groups[-1].hits.append(hit)
            count += 1
            limits.check_rows(count)
        elif name and name not in hit:
            hit[label := name] = [value]
        elif line and hit and not _is_single_line(label):
            hit[label].append(line)
        elif name and vocabulary.is_score(name):
            raise FreshnessError(f"Line {number + 1} gives a hit a second {name}")
        if number % BLOCK == 0:
            yield number / expected
    if not count:
        raise FreshnessError("No line has the form Name: value", "input_format")
    groups = [g._replace(hits=list(map(_joined, g.hits))) for g in groups if g.hits or g.name]
    return (yield from from_groups("labelled", groups, limits))


def _is_single_line(label: str) -> bool:
    """Text may run on over several lines. What follows a figure or an id is decoration."""
    is_figure = vocabulary.is_score(label) or vocabulary.is_age(label)
    return is_figure or vocabulary.is_timely(label) or vocabulary.key(label) in vocabulary.ID


def _joined(hit: dict[str, list[str]]) -> dict[str, Any]:
    texts = {name: "\n".join(parts).strip() for name, parts in hit.items()}
    return {name: None if text == "None" else text for name, text in texts.items()}
