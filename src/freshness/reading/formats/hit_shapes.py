"""Finding the hits in a tree of objects and lists, by their shape."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.reading import engines, vocabulary
from freshness.reading.formats.parser import embedded
from freshness.reading.limits import check_depth
from freshness.reading.raw_table import INDEX
from freshness.reading.read_options import ReadOptions
from freshness.reading.vocabulary import DateKind, is_score, key

_ABOUT_QUERY = frozenset(vocabulary.QUERY_ID + vocabulary.QUERY + vocabulary.QUERY_TIME)


class Group(NamedTuple):
    """One query's hits, with what the objects around them say about the query."""

    name: str
    hits: list[Any]
    context: dict[str, Any]
    leaders: Sequence[int] = ()  # where each document's chunks begin, if grouped by document


def is_left_out(name: str) -> bool:
    return key(name) in engines.NOISE or key(name) in engines.VECTORS


def _is_hit_list(name: str) -> bool:
    return key(name) in engines.HIT_LISTS


def is_rank_or_time(name: str) -> bool:
    """What marks a hit in a response that has no scores."""
    is_date = vocabulary.is_timely(name) and vocabulary.date_kind(name) <= DateKind.PLAIN
    return is_date or vocabulary.is_age(name) or key(name) in vocabulary.RANK


class HitFinder:
    """`marks_hit` says which field's name makes an object a hit. It is called the score below."""

    def __init__(self, options: ReadOptions, marks_hit: Callable[[str], bool] = is_score) -> None:
        self.marks_hit = marks_hit
        # Fields that the user chose may have names that the vocabulary lacks.
        self.score = (options.score_field or "").rpartition(".")[2]
        self.context = {options.query_field, options.query_time_field}

    def is_hit(self, node: Any) -> bool:
        """An object with a score, a (document, score) pair, or a database row."""
        if isinstance(node, dict):
            if not self._has_score(node, levels=2):
                return False
            return "adjusted" in node or not (self._holds_hits(node) or self._is_keyed(node))
        if not isinstance(node, list):
            return False
        has_number = any(isinstance(cell, float | int) for cell in node)
        has_document = any(isinstance(cell, dict | str) for cell in node)
        # The document of a pair may have stored a score of its own. Otherwise it is a hit.
        inner = node[1:] if len(node) == 2 else node
        holds_hit = any(isinstance(c, dict) and self._has_score(c, levels=1) for c in inner)
        return has_number and has_document and not holds_hit

    def _has_score(self, node: dict[str, Any], levels: int) -> bool:
        for name, value in node.items():
            if isinstance(value, dict) and value.keys() not in ({"value"}, {"values"}):
                if levels > 1 and self._has_score(value, levels - 1):
                    return True
            elif not isinstance(value, list) and (name == self.score or self.marks_hit(name)):
                return True
        return False

    def _holds_hits(self, node: dict[str, Any]) -> bool:
        """A response may have a score of its own, but it is then the children that are hits."""
        inner = [v for name, v in node.items() if isinstance(v, dict) and _is_hit_list(name)]
        children = (
            child
            for parent in (node, *inner)
            for name, value in parent.items()
            if isinstance(value, list) and _is_hit_list(name)
            for child in value
        )
        return any(isinstance(one, dict) and self._has_score(one, levels=2) for one in children)

    def _is_keyed(self, node: dict[str, Any]) -> bool:
        """Hits keyed by their ids, as code that fuses rankings keeps them, or by an index."""
        if len(node) < 2 and not any(map(str.isdecimal, node)):
            return False
        return all(
            isinstance(hit, dict)
            and key(name) not in engines.STORED
            and self._has_score(hit, levels=1)
            and not self._holds_hits(hit)
            for name, hit in node.items()
        )

    def groups(self, node: Any, name: str = "", depth: int = 0) -> list[Group]:
        """Each list of hits in a tree."""
        check_depth(depth)
        if isinstance(node, dict):
            context = self._context(node)
            groups = self._in_object(node, name, depth)
            return [group._replace(context=context | group.context) for group in groups]
        return self._in_list(node, name, depth) if isinstance(node, list) else []

    def _context(self, node: dict[str, Any]) -> dict[str, Any]:
        """What an object around the hits says about their query."""
        context = {}
        for name, value in node.items():
            is_single = not isinstance(value, dict | list) or _is_one_text(value)
            about_query = key(name) in _ABOUT_QUERY or name in self.context
            if (about_query and is_single) or key(name) in vocabulary.EXPECTED:
                context[name] = value
        return context

    def _in_list(self, node: list[Any], name: str, depth: int) -> list[Group]:
        if node and isinstance(node[0], str):
            node = list(map(_unquoted, node))
        if len(node) > 1 and isinstance(node[0], list) and _is_header(node[0]):
            return [Group(name, _records(node[0], node[1:]), {})]
        if not node or any(map(self.is_hit, node)):
            return [Group(name, node, {})]
        groups = []
        for child in node:
            found = self.groups(child, name, depth + 1)
            # A search that failed keeps its place in a batch, or later queries would be renumbered.
            if not found and isinstance(child, dict) and "error" in child:
                found = [Group(name, [], {})]
            groups += found
        return groups

    def _in_object(self, node: dict[str, Any], name: str, depth: int) -> list[Group]:
        if self._is_keyed(node):
            return [Group(name, _indexed(list(node), list(node.values())), {})]
        if batches := self._from_columns(node):
            return [Group(name, hits, {}) for hits in batches]

        by_query = all(isinstance(v, list) and not _is_hit_list(k) for k, v in node.items())
        found = {
            member: groups
            for member, value in node.items()
            if by_query or not is_left_out(member)
            if (groups := self.groups(value, "", depth + 1))
        }
        if not by_query:  # an empty list is then a search without hits only if it is named so
            full = {k: groups for k, groups in found.items() if any(g.hits for g in groups)}
            found = full or {k: groups for k, groups in found.items() if _is_hit_list(k)}
        if engines.GROUPS in found:  # perhaps beside the same hits in one list
            by_document = found.pop(engines.GROUPS)
            found = found or {engines.GROUPS: [_merged(by_document)]}
        named = []
        for member, groups in found.items():
            label = member if len(found) > 1 or " " in member else ""
            for group in groups:
                path = " / ".join(filter(None, (name, label, group.name)))
                named.append(group._replace(name=path))
        return named

    def _from_columns(self, node: dict[str, Any]) -> list[list[Any]]:
        """Each query's hits, where they are given field by field as Chroma and pandas do."""
        header, rows, index = node.get("columns"), node.get("data"), node.get("index")
        if isinstance(header, list) and isinstance(rows, list) and _is_header(header):
            hits = _records(header, rows)
            has_index = isinstance(index, list) and len(index) == len(hits)
            return [_indexed(node["index"], hits) if has_index else hits]

        node = {engines.SINGULARS.get(name, name): value for name, value in node.items()}
        scores = next((v for k, v in node.items() if is_score(k) and _is_column(v)), None)
        if isinstance(scores, dict):
            if not all(isinstance(v, dict) and v.keys() == scores.keys() for v in node.values()):
                return []
            hits = [{name: cells[row] for name, cells in node.items()} for row in scores]
            return [_indexed(list(scores), hits)]
        if not scores or self.is_hit(scores[0]):
            return []
        columns = {
            name: cells
            for name, cells in node.items()
            if cells and name != engines.LIST_OF_FIELDS and not is_left_out(name)
        }
        hits = _across(columns)
        return list(map(_across, hits)) if isinstance(scores[0], list) else [hits]


def _is_column(value: Any) -> bool:
    cells = value.values() if isinstance(value, dict) else value
    return isinstance(value, dict | list) and not isinstance(next(iter(cells), {}), dict)


def _is_one_text(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)


def _unquoted(node: Any) -> Any:
    if isinstance(node, str) and node.startswith(engines.QUOTED_HITS):
        return embedded(node if node.startswith("[") else f"{{{node}}}")
    return node


def _is_header(row: list[Any]) -> bool:
    return all(isinstance(cell, str) for cell in row) and any(map(is_score, row))


def _records(header: list[Any], rows: list[Any]) -> list[Any]:
    if any(not isinstance(row, list) or len(row) != len(header) for row in rows):
        raise FreshnessError(f"Not every row has the {len(header)} cells that the header names")
    return [dict(zip(header, row, strict=True)) for row in rows]


def _indexed(labels: list[Any], hits: list[Any]) -> list[Any]:
    """Hits with their labels. Those are their ids, unless they have ids or the labels count."""
    names = set(map(key, hits[0])) if hits else set()
    counts = all(str(label) == str(place) for place, label in enumerate(labels))
    if not names.isdisjoint(vocabulary.ID + vocabulary.DOCUMENT):
        repeats_id = all(str(h.get("id")) == str(x) for x, h in zip(labels, hits, strict=True))
        if counts or repeats_id:
            return hits
    name = INDEX if counts or "id" in names else "id"
    return [{name: label} | hit for label, hit in zip(labels, hits, strict=True)]


def _merged(groups: list[Group]) -> Group:
    hits: list[Any] = []
    leaders = []
    for group in groups:
        if group.hits:
            leaders.append(len(hits))
            hits += group.hits
    return Group("", hits, {}, leaders)


def _across(columns: dict[str, Any]) -> list[dict[str, Any]]:
    """An object for each row of the members that are lists."""
    columns = {name: cells for name, cells in columns.items() if isinstance(cells, list)}
    if len(set(map(len, columns.values()))) > 1:
        lengths = ", ".join(f"{quoted(name)} has {len(cells)}" for name, cells in columns.items())
        raise FreshnessError(f"The response's lists differ in length: {lengths[:200]}")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
