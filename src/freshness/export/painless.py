"""A policy as Painless, the script language of OpenSearch and Elasticsearch.

Field names and values travel as parameters, never as part of a script.
"""

from typing import Any

from freshness.export import formula
from freshness.export.field_types import lower_case_words
from freshness.export.plan import Plan
from freshness.export.snippet import YEAR_ONE_SECONDS
from freshness.export.source import Code
from freshness.results import DateField
from freshness.values.date_forms import TICKS
from freshness.values.matching import FieldMatch

REFUSE = "double refuse() { throw new IllegalArgumentException('A hit has no date'); }"
FIRST_DATE = f"""\
double firstDate(def doc, def fields) {{
  for (def field : fields) {{
    if (doc[field.name].size() == 0) continue;
    def value = doc[field.name].value;
    double seconds = value instanceof Number ? (double) value / field.ticks
      : value.toEpochSecond() + value.getNano() / 1e9;
    if (seconds != 0 && seconds != {YEAR_ONE_SECONDS}.0) return seconds;
  }}
  return 0;
}}"""
MATCHES = """\
boolean matches(def doc, def rule) {
  String name = doc.containsKey(rule.name + '.keyword') ? rule.name + '.keyword' : rule.name;
  if (doc.containsKey(name)) for (def value : doc[name]) {
    if (rule.words.contains(value.toString().trim().toLowerCase()) == rule.listed) return true;
  }
  return false;
}"""
SPELLING = formula.C_LIKE | {name: f"params.{name}" for name in ("now", "period", "since", "until")}


def parameters(plan: Plan) -> dict[str, Any]:
    now = Code("now", "{{now_in_epoch_seconds}}" if plan.now is None else plan.now)
    values: dict[str, Any] = {"now": now, "dates": _dates(plan.dates)}
    values |= {f"rule_{n}": _rule(rule.match) for n, rule in enumerate(plan.rules, 1)}
    if plan.policy.periods:
        values |= {"period": Code("bool(period)"), "since": Code("since"), "until": Code("until")}
    if plan.expiry:
        as_of = Code("as_of" if plan.policy.periods else "now")
        values |= {"expiry": _dates([plan.expiry]), "as_of": as_of}
    elif mark := plan.policy.outdated_match:
        values["mark"] = _rule(mark)
    return values


def _dates(dates: list[DateField]) -> list[dict[str, Any]]:
    return [{"name": date.path, "ticks": TICKS.get(date.storage, 1)} for date in dates]


def _rule(match: FieldMatch) -> dict[str, Any]:
    """A hit matches if it has a value that is listed or, for a mark, one that is not."""
    return {"name": match.field, "listed": bool(match.values), "words": lower_case_words(match)}


def opening(plan: Plan) -> str:
    """What every script starts with: it reads the hit, and defines the names of `formula.tests`."""
    lines = [FIRST_DATE]
    if plan.rules or (plan.policy.outdated and not plan.expiry):
        lines.append(MATCHES)
    if any(decay.undated == "error" for decay in plan.decays):
        lines.append(REFUSE)
    lines += ["double date = firstDate(doc, params.dates);", "boolean dated = date != 0;"]
    for number in range(1, len(plan.rules) + 1):
        lines.append(f"boolean rule_{number} = matches(doc, params.rule_{number});")
    if plan.expiry:
        lines.append("double expiry = firstDate(doc, params.expiry);")
        lines.append("boolean expired = expiry != 0 && expiry <= params.as_of;")
    elif plan.policy.outdated:
        lines.append("boolean expired = matches(doc, params.mark);")
    for name, term in formula.tests(plan).items():
        lines.append(f"boolean {name} = {formula.infix(term, SPELLING)};")
    return "\n".join(lines)


def factor(plan: Plan) -> str:
    """The statements after the opening that give a hit's factor."""
    steps = formula.steps(plan, almost_zero=True)
    names = list(steps)[: list(steps).index("factor") + 1]
    lines = [f"double {name} = {formula.infix(steps[name], SPELLING)};" for name in names]
    return "\n".join([*lines, "return factor;"])
