"""Reading the text in a version 1 link or session as the release that stored it did.

Those hold a text and the user's choices, but not what the reader worked out by itself. Where the
reader now works out something else, a choice puts back the earlier reading, in the user's sight.
"""

from dataclasses import replace

from freshness.errors import FreshnessError, Question
from freshness.reading import PAGE_LIMITS, Reading, ReadOptions, read_steps, vocabulary
from freshness.steps import Steps
from freshness.values.blanks import is_blank

# The only names by which version 1 found a field for these options.
_NAMES = {
    "query_field": "queryid qid questionid topicid query question querytext searchquery",
    "query_time_field": "querytime querydate querytimestamp askedat searchedat",
}
# What it took for granted, where the reader now asks.
_ASSUMED = {"query_field": "none", "score_kind": "similarity"}
_RESPONSES = ("json", "jsonl", "print", "labelled")


def earlier_choices(content: str | bytes, given: dict[str, str]) -> Steps[dict[str, str]]:
    """The user's own choices, and those that it takes to read the content as version 1 did."""
    added: dict[str, str] = {}
    while True:
        # Without the reference time, which did not yet make dates count in place of ages.
        options = ReadOptions(**{**given, **added, "now": None})
        try:
            used = (yield from read_steps(content, options, PAGE_LIMITS)).used
            break
        except Question as question:
            if question.option not in _ASSUMED or question.option in added:
                return given
            added[question.option] = _ASSUMED[question.option]
        except FreshnessError:
            return given
    if used["input_format"] in _RESPONSES or vocabulary.is_distance(used["score_field"]):
        added.pop("score_kind", None)  # version 1 asked about these too
    for option, names in _NAMES.items():
        if used[option] and vocabulary.key(used[option]) not in names.split():
            added[option] = "none"
    if given.get("now") and used["age_field"]:
        added["age_field"] = used["age_field"]
    return added | given


def with_earlier_ids(reading: Reading) -> Reading:
    """A hit with a blank id went by its place, which is how stored labels name it."""
    results = reading.results
    if not (cells := results.fields.get(reading.used["id_field"])):
        return reading
    ids = [str(row + 1) if is_blank(cells[row]) else id for row, id in enumerate(results.ids)]
    titles = ids if results.titles == results.ids else results.titles
    documents = results.documents and [
        new if document == old else document
        for document, old, new in zip(results.documents, results.ids, ids, strict=True)
    ]
    return replace(reading, results=replace(results, ids=ids, titles=titles, documents=documents))
