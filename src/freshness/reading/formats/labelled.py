"""Hits written a field to a line, such as `Title: Pricing` and then `Score: 0.91`."""

import re
from collections import Counter
from typing import Any

from freshness.errors import FreshnessError
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number
from freshness.reading.formats.flattening import from_groups
from freshness.reading.formats.hit_shapes import Group
from freshness.reading.formats.text import HEAD_SIZE, count_lines, head_lines, lines
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import BLOCK, Steps

_LINE = re.compile(r"\s*+(?:- |\d+[.)] )?([^\W\d][\w ]{0,30}):(?:\s(.*))?")


def is_labelled(head: str) -> bool:
    """Whether a score and another known field each have a line to themselves."""
    fields = {line[1]: line[2] for line in map(_LINE.fullmatch, head_lines(head)) if line}
    scores = [value for name, value in fields.items() if vocabulary.is_score(name)]
    others = [name for name in fields if vocabulary.key(name) not in vocabulary.QUERY]
    scored = any(is_number(value) or value == "None" for value in scores)
    return scored and sum(map(vocabulary.is_known, others)) > 1


def read_labelled(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    """A hit begins wherever its first label comes again. `Query:` begins another query."""
    first_label = _first_label(text)
    groups = [Group("", [], {})]
    hit: dict[str, list[str]] = {}
    label, count, expected = "", 0, count_lines(text)
    for number, line in enumerate(lines(text)):
        line = line.rstrip()
        found = _LINE.fullmatch(line)
        name, value = found.groups("") if found else ("", "")
        if name.lower() == "query":
            groups.append(Group(value, [], {}))
            hit = {}
        elif name == first_label or (name and name not in hit):
            if name == first_label:
                hit = {}
            hit[label := name] = [value]
            # What comes before the first label is a heading, unless it turns out to have a score.
            is_hit = name == first_label or vocabulary.is_score(name)
            if is_hit and not any(hit is last for last in groups[-1].hits[-1:]):
                groups[-1].hits.append(hit)
                limits.check_rows(count := count + 1)
        elif vocabulary.is_score(name) and is_number(value):
            raise FreshnessError(f"Line {number + 1} gives a hit a second {name}")
        elif line and hit and not _is_single_line(label):
            hit[label].append(line)
        if number % BLOCK == 0:
            yield number / expected
    if not count:
        raise FreshnessError("No line has a form such as Score: 0.91", "input_format")
    groups = [g._replace(hits=list(map(_joined, g.hits))) for g in groups if g.hits or g.name]
    return (yield from from_groups("labelled", groups, limits))


def _first_label(text: str) -> str | None:
    """The label that most often opens a paragraph, which a heading or a footer does only once."""
    openers: Counter[str] = Counter()
    is_first = True
    for line in map(str.rstrip, lines(text[:HEAD_SIZE])):
        found = _LINE.fullmatch(line)
        if found and is_first and found[1].lower() != "query":
            openers[found[1]] += 1
            is_first = False
        elif not line:
            is_first = True
    # A paragraph of a hit's text may open with anything, so a field's usual name is preferred.
    known = [label for label in openers if vocabulary.is_known(label)]
    return max(known or openers, key=openers.__getitem__, default=None)


def _is_single_line(label: str) -> bool:
    """Text may run on over several lines. What follows a figure or an id is decoration."""
    is_figure = vocabulary.is_score(label) or vocabulary.is_age(label)
    return is_figure or vocabulary.is_timely(label) or vocabulary.key(label) in vocabulary.ID


def _joined(hit: dict[str, list[str]]) -> dict[str, Any]:
    """`Published Date` labels the attribute `published_date`, which is what an export must name."""
    texts = {
        "_".join(name.lower().split()): "\n".join(parts).strip() for name, parts in hit.items()
    }
    return {name: None if text == "None" else text for name, text in texts.items()}
