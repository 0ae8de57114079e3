"""Which field is the score."""

from collections.abc import Callable, Sequence

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import engines, vocabulary
from freshness.reading.order import trend
from freshness.reading.roles.rivals import Candidates
from freshness.values.fields import listed

Lists = Sequence[Sequence[int]]  # the rows of each list of hits, as far as they are known yet


def find_score(fields: Candidates, lists: Lists) -> str:
    """The field that the hits were ranked by. It is a rank, or "", if they have no scores."""
    if (given := fields.one_given("score_field")) is not None:
        return given
    if fields.table.is_ours:
        return "score"
    rank = find_rank(fields)
    by_rank = fields.options.score_kind == "rank"
    if by_rank and rank:
        return rank
    rivals = _named_like_scores(fields, has_rank=bool(rank))
    # The number beside a document in a pair beats a `score` that was stored with the document.
    only_stored = all(map(vocabulary.stored_depth, rivals))
    if fields.unnamed_numbers and only_stored and not by_rank and not rank:
        return _among_unnamed(fields)
    if rivals:
        return _among_named(fields, rivals, lists)
    if rank or by_rank:
        return rank
    raise _no_score(fields)


def find_rank(fields: Candidates) -> str:
    """A field that gives each hit's place in its list."""
    for name in fields.named(vocabulary.RANK, stored=False):
        numbers = [number for number in fields.numbers(name) if number is not None]
        if numbers and min(numbers) >= 0 and not any(number % 1 for number in numbers):
            return name
    return ""


def _named_like_scores(fields: Candidates, has_rank: bool) -> list[str]:
    """The fields named like a score that lie in the fewest layers of stored fields."""
    named = list(filter(vocabulary.is_score, fields.names))
    if not named and not has_rank and fields.options.score_kind != "rank":
        named = list(filter(vocabulary.is_score, fields.table.columns))  # for their blanks' sake
    # `relevance` is a score only for want of any other. Some engines fill an unused score with 0.
    rivals = [name for name in named if vocabulary.key(name) != "relevance"]
    rivals = rivals or ([] if has_rank else named)
    rivals = _narrowed(rivals, lambda name: any(fields.numbers(name)))
    rivals = _narrowed(rivals, lambda name: not vocabulary.is_anothers(name))
    return _least(rivals, vocabulary.stored_depth)


def _among_named(fields: Candidates, rivals: list[str], lists: Lists) -> str:
    if len(rivals) == 1:
        return rivals[0]
    in_order = [name for name in rivals if _is_in_order(fields, name, lists)]
    if reranked := list(filter(vocabulary.is_reranked, rivals)):
        rivals = _narrowed(reranked, in_order.__contains__)
        if in_order and rivals[0] not in in_order:
            fields.notices.append(
                f"The hits are sorted by {quoted(in_order[0])}, but the score is the reranker's "
                f"{quoted(rivals[0])}."
            )
    elif in_order:
        # A person may have sorted a table by anything, so its plain `score` is not overruled.
        plain = [name for name in rivals if vocabulary.key(name) in ("score", "similarity")]
        if plain and not fields.table.is_response and set(plain).isdisjoint(in_order):
            raise fields.ask("the score", "score_field", [*in_order, *plain])
        rivals = _narrowed(in_order, vocabulary.is_fused)

    rivals = _least(rivals, lambda name: len(vocabulary.parents(name)))
    if fields.table.is_response:
        rivals = _narrowed(rivals, lambda name: name.startswith(engines.RESERVED_PREFIXES))
    if len({tuple(vocabulary.parents(name)) for name in rivals}) == 1:
        rivals = _least(rivals, _place_in_vocabulary)
    if len(rivals) > 1:
        raise fields.ask("the score", "score_field", rivals)
    return rivals[0]


def _is_in_order(fields: Candidates, name: str, lists: Lists) -> bool:
    """Whether a field runs best first down every list."""
    found = trend(fields.numbers(name), lists)
    if name == engines.SCORE_CALLED_DISTANCE:
        return found.is_sorted
    return found.only_rises if vocabulary.is_distance(name) else found.only_falls


def _place_in_vocabulary(name: str) -> int:
    key = vocabulary.key(name)
    return vocabulary.SCORE.index(key) if key in vocabulary.SCORE else len(vocabulary.SCORE)


def _narrowed(names: list[str], test: Callable[[str], bool]) -> list[str]:
    """Those that pass a test, or all of them if none does."""
    return list(filter(test, names)) or names


def _least(names: list[str], measure: Callable[[str], int]) -> list[str]:
    least = min(map(measure, names), default=0)
    return [name for name in names if measure(name) == least]


def _among_unnamed(fields: Candidates) -> str:
    """Typed rows are `title, age, score`, unless only another column looks like scores."""
    columns = fields.unnamed_numbers
    not_epochs = _narrowed(list(columns), lambda name: columns[name][0] < 1e8)
    fractions = [name for name in not_epochs if any(value % 1 for value in columns[name])]
    if small := [name for name in fractions if max(map(abs, columns[name])) <= 1]:
        return small[-1]
    if fractions and not_epochs[-1] not in fractions:
        raise fields.ask("the score", "score_field", not_epochs)
    return not_epochs[-1]


def _no_score(fields: Candidates) -> FreshnessError:
    """Where no field could be a score under another name, the order of the hits can stand in."""
    advice = [text for sign, text in engines.UNSCORED_ADVICE.items() if sign in fields.samples]
    numeric = [
        name
        for name in fields.names
        if not vocabulary.is_known(name) and isinstance(fields.numbers(name)[0], float)
    ]
    if numeric and not advice:
        problem = "No field holds a score. Name one, or choose the score kind rank to use the order"
        return fields.error(problem, "score_field")
    found = f"Fields found: {listed(fields.samples)}."
    message = " ".join(["No field holds a score.", found, *advice])
    return Question(message, "score_kind", {"rank": "Use the order of the hits as their score"})
