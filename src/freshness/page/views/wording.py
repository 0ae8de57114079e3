"""What to call things, as plain text."""

from freshness.page.state import State
from freshness.policy import Rule


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def title(state: State, row: int) -> str:
    """What to call a row of the results."""
    return shortened(state.results.titles[row] or state.results.ids[row])


def query_name(state: State, query: str) -> str:
    wording = state.results.query_texts.get(query)
    return shortened(f"{query}: {wording}" if wording else query or "Unnamed query", 90)


def rule_name(rule: Rule) -> str:
    return shortened(", ".join(rule.match.values) or rule.match.field, 30)


def why_outdated(state: State, n: int) -> str:
    """For place `n` of the ranking's columns, or "" if that row is not outdated."""
    if not (why := state.ranking.rulings.outdated.get(n)):
        return ""
    if why.newer is not None:
        return f"Outdated by {title(state, state.ranking.hits[why.newer])}"
    match = state.policy.outdated_match
    field, value = match.field if match else "", shortened(str(why.value), 40)
    return f"Expired: {field} {value}" if why.reason == "date" else f"Outdated: {field} {value}"
