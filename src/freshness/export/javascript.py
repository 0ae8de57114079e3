"""JavaScript: one function with no dependencies, typed in JSDoc so that it needs no compiler."""

import json
import re
import sys
from textwrap import indent

from freshness.errors import FreshnessError, quoted
from freshness.export import formula, inexact
from freshness.export.field_types import lower_case_words
from freshness.export.plan import Plan, storage_question
from freshness.export.snippet import YEAR_ONE_SECONDS, Inexact, Snippet, Target, about, no_dates
from freshness.export.source import comment, filled
from freshness.export.stores import CODE
from freshness.values.ages import age_unit
from freshness.values.blanks import BLANK_WORDS, is_blank
from freshness.values.durations import to_days
from freshness.values.expiry import holds_expiry_dates
from freshness.values.fields import Column
from freshness.values.matching import FieldMatch

ISO = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)? ?(Z|([+-]\d\d):?(\d\d)?)?$"
RFC_2822 = r"^(\w{3}, )?\d\d? \w{3} \d{4} [\d:]+ (GMT|UTC|[+-]\d{4})$"  # as in mail, feeds and HTTP

TYPES = """\
/**
 * Gives the hits from best to worst, each with its scores, and leaves them unchanged.
 * @template Hit
 * @param {{Hit[]}} hits what your search returned for one query
 * @param {{{{now?: Date{period}}}}} [options]
 * @returns {{{{hit: Hit, score: number, factor: number, adjusted: number, outdated: boolean}}[]}}
 */"""
SECONDS = f"""\
/** @param {{any}} value a Date, an epoch, or ISO or RFC 2822 text. With no zone it is UTC. */
const seconds = (value) => {{
  const text = value instanceof Date ? value.toISOString() : String(value ?? "").trim();
  if (blank.includes(text.toLowerCase())) return NaN;
  let time = Number(text);
  const iso = /{ISO}/.exec(text);
  if (iso) {{
    const zone = iso[5] ? `${{iso[5]}}:${{iso[6] ?? "00"}}` : "Z";
    time = Date.parse(`${{text.slice(0, 10)}}T${{iso[1]?.slice(1) ?? "00:00"}}${{zone}}`) / 1000;
  }} else if (/{RFC_2822}/.test(text)) {{
    time = Date.parse(text) / 1000;
  }} else if (time && Math.abs(time) < 1e8) time = NaN; // too small for an epoch
  else if (/^(19|20)\\d{{10}}(\\d\\d)?$/.test(text)) time = NaN; // a date with no separators
  else while (Math.abs(time) >= 2.6e11 && Number.isFinite(time)) time /= 1000;
  if (!Number.isFinite(time)) throw new Error(`${{text}} is neither an ISO date nor an epoch`);
  return time === 0 || time === {YEAR_ONE_SECONDS} ? NaN : time; // both stand for no date
}};"""
NUMBER = """\
/** @type {(value: any, name: string) => number} */
const number = (value, name) => {
  if (String(value ?? "").trim() && Number.isFinite(Number(value))) return Number(value);
  throw new Error(`A hit's ${name} is ${value}, which is not a number`);
};"""
MATCHES = """\
/** @type {(value: any, words: string[], listed: boolean) => boolean} */
const matches = (value, words, listed) => [value].flat()
  .some((one) => words.includes(String(one ?? "").trim().toLowerCase()) === listed);"""
REFUSE = 'const refuse = () => { throw new Error("A hit has no date"); };'
NO_PERIODS = (
    "Periods are not read from the query's words. Work one out yourself, and pass it as "
    "`period: [start, end]`."
)


def _write(plan: Plan) -> Snippet:
    _check_dates(plan)
    _check_other_values(plan)
    try:
        steps = formula.steps(plan)
    except Inexact as reason:
        raise FreshnessError(f"JavaScript {reason}. Use the Python export") from None
    period = ", period?: [Date | null, Date | null]" if plan.policy.periods else ""
    now = "new Date()" if plan.now is None else f"new Date({plan.now * 1000!r})"
    body = "\n".join([*_helpers(plan), "", *_rows(plan, steps), *_order(plan)])
    text = (
        f"{comment(about(plan), '//')}\n{TYPES.format(period=period)}\n"
        "export function rerank(hits, options = {}) {\n"
        f"  const now = (options.now ?? {now}).getTime() / 1000;\n"
        f"{indent(body, '  ')}\n}}\n"
    )
    left_out = [NO_PERIODS] if plan.policy.periods else []
    if plan.query_time:
        left_out.append("Ages do not count from each hit's query time. Pass that as `now`.")
    if inexact.underflows(plan, sys.float_info.min):
        left_out.append("Some previewed scores are too small for JavaScript, and tie at 0.")
    notes = inexact.range_notes(plan, sys.float_info.min, "double precision")
    return Snippet(text, "javascript", notes=notes, left_out=left_out)


def _check_dates(plan: Plan) -> None:
    for date in [*plan.dates, *filter(None, [plan.expiry])]:
        stored = plan.fields.get(date.path)
        texts = [str(cell) for cell in (stored.cells if stored else ()) if not is_blank(cell)]
        readable = (re.match(f"{ISO}|{RFC_2822}|^\\d{{10}}(\\d{{3}})?$", text) for text in texts)
        if date.storage == "other" and not (texts and all(readable)):
            raise storage_question(date.path)


def _check_other_values(plan: Plan) -> None:
    """Refuse what the library read in the paste, and this function would read otherwise."""
    for rule in plan.rules:
        cells = plan.fields[rule.match.field].cells
        if any(isinstance(cell, str) and cell.startswith(("[", "{")) for cell in cells):
            raise FreshnessError(
                f"JavaScript matches tags in an array, but {quoted(rule.match.field)} holds them "
                "as text. Paste the hits as JSON with arrays, or use the Python export"
            )


def _field(path: str) -> str:
    steps = (
        key if re.fullmatch(r"[A-Za-z_$][\w$]*", key, re.A) else f"[{json.dumps(key)}]"
        for key in path.split(".")
    )
    nested = "?.".join(["hit", *steps])
    # A flattened hit keeps the whole path as one key.
    return f"({nested} ?? hit[{json.dumps(path)}])" if "." in path else nested


def _number(path: str) -> str:
    return f"number({_field(path)}, {json.dumps(path)})"


def _words(words: list[str]) -> str:
    lines = filled([json.dumps(word) + "," for word in words], 90)
    if len(lines) == 1 and len(lines[0]) < 50:
        return f"[{lines[0][:-1]}]"
    return "[\n  " + "\n  ".join(lines) + "\n]"


def _matching(match: FieldMatch) -> str:
    words = _words(lower_case_words(match)) if match.values else "unset"
    return f"matches({_field(match.field)}, {words}, {json.dumps(bool(match.values))})"


def _helpers(plan: Plan) -> list[str]:
    matches = [*(rule.match for rule in plan.rules), *filter(None, [plan.policy.outdated_match])]
    lines = [NUMBER] if plan.score or plan.age else []
    if plan.policy.periods:
        lines += [
            "const period = Boolean(options.period);",
            "const since = (options.period?.[0]?.getTime() ?? -Infinity) / 1000;",
            "const until = (options.period?.[1]?.getTime() ?? Infinity) / 1000;",
        ]
    if plan.dates or _expiry_test(plan) or plan.policy.versions:
        lines.append(f"const blank = {_words(sorted(BLANK_WORDS))};")
    if plan.dates or _expiry_test(plan):
        lines.append(SECONDS)
    if matches or plan.policy.versions:
        lines.append(MATCHES)
    if marks := [match for match in matches if not match.values]:
        lines.append(f"const unset = {_words(lower_case_words(marks[0]))};")
    if any(decay.undated == "error" for decay in plan.decays):
        lines.append(REFUSE)
    return lines


def _expiry_test(plan: Plan) -> str | None:
    """Whether a hit's outdated field, `mark`, holds a date. None if it never does."""
    match = plan.policy.outdated_match
    if not match or match.values or plan.fields[match.field].marks:
        return None
    if plan.expiry or holds_expiry_dates(Column(match.field, ["some text"])):  # so says its name
        return "mark !== true"
    return "(mark instanceof Date || /^\\d{4}-\\d\\d-\\d\\d/.test(mark))"


def _rows(plan: Plan, steps: dict[str, formula.Term]) -> list[str]:
    """Statements that give each hit a row of its scores."""
    values = {"reported": _number(plan.score) if plan.score else "place + 1"}
    if plan.age:
        unit = formula.seconds(to_days(f"1{age_unit(plan.age)}"))
        has_age = f'String({_field(plan.age)} ?? "")'
        values["date"] = f"{has_age} ? now - {_number(plan.age)} * {unit} : NaN"
    else:
        values["date"] = " || ".join(f"seconds({_field(date.path)})" for date in plan.dates)
    values["dated"] = "!Number.isNaN(date)"
    values |= {f"rule_{n}": _matching(rule.match) for n, rule in enumerate(plan.rules, 1)}
    if match := plan.policy.outdated_match:
        expired = _matching(match)
        if is_date := _expiry_test(plan):
            values["mark"] = _field(match.field)
            passed = "seconds(mark) <= now"
            if plan.policy.periods:
                ends = "until < Infinity && !(since <= now && now < until)"
                passed = f"({ends} ? seconds(mark) < until : {passed})"
            expired += f" &&\n  ({is_date} ? {passed} : true)"
        values["expired"] = expired
    values |= {"evergreen": "false", "outdated": "false"}
    for name, term in (formula.tests(plan) | steps).items():
        values.pop(name, None)  # so that it follows what it is made of
        values[name] = formula.infix(term, formula.C_LIKE)
    statements = "\n".join(f"const {name} = {value};" for name, value in values.items())
    return [
        "const rows = hits.map((/** @type {any} */ hit"
        + (") => {" if plan.score else ", place) => {"),
        indent(statements, "  "),
        "  return { hit, score, factor, adjusted, outdated, date, evergreen };",
        "});",
    ]


def _order(plan: Plan) -> list[str]:
    message = f"No hit has an age in {plan.age}." if plan.age else no_dates(plan)
    lines = [
        "if (rows.every((row) => Number.isNaN(row.date)) && rows.some((row) => !row.evergreen)) {",
        f"  throw new Error({json.dumps(message)});",
        "}",
    ]
    if plan.policy.versions:
        lines += _versions(plan, plan.policy.versions)
    return [
        *lines,
        "return rows.sort((a, b) => Number(a.outdated) - Number(b.outdated) ||",
        "  b.adjusted - a.adjusted || b.score - a.score || b.factor - a.factor);",
    ]


def _versions(plan: Plan, path: str) -> list[str]:
    """Statements that mark old versions. A document goes by the date of its newest chunk."""
    version, document = _field(path), "place"
    if plan.document not in (None, path):
        chunk_of = _field(plan.document or "")
        document = f'String({chunk_of} ?? "") || place'
    existed = "date < until" if plan.policy.periods else "!Number.isNaN(date)"
    return [
        "const newest = new Map(); // the latest date of each thing, and of each of its versions",
        "const keys = rows.map(({ hit, date }, place) => {",
        f"  if (!({existed} && matches({version}, blank, false))) return [];",
        f"  const pair = [JSON.stringify([{version}]), JSON.stringify([{version}, {document}])];",
        "  for (const key of pair) newest.set(key, Math.max(date, newest.get(key) ?? date));",
        "  return pair;",
        "});",
        "rows.forEach((row, place) => {",
        "  const [thing, version] = keys[place] ?? [];",
        "  row.outdated ||= !row.evergreen && newest.get(version) < newest.get(thing);",
        "});",
    ]


JAVASCRIPT = Target("JavaScript", CODE, _write, ("score_field", "date_storage"))
