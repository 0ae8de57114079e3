"""What a target is, and the plan it is given: the options and the paste, settled and checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from freshness.decay import Decay
from freshness.errors import FreshnessError, Question, quoted
from freshness.export.options import EXPORT_OPTIONS, STORAGES, ExportOptions
from freshness.export.preview import Preview, preview_of
from freshness.results import DateField, Layout, Results, Storage
from freshness.values.dates import reference_time
from freshness.values.matching import FieldMatch
from freshness.values.scores import SCORE_KINDS

DEFAULT_DATE, DEFAULT_DEPTH, MAX_DEPTH = "created_at", 50, 1_000_000
# What engines and frameworks wrap a document in, in a response.
WRAPPERS = ("payload.", "_source.", "entity.", "properties.", "node.", "0.")


class Inexact(Exception):
    """An engine cannot rank as the preview did. The message finishes `Qdrant ...`."""


class Snippet(NamedTuple):
    text: str
    language: str = "python"
    body: dict[str, Any] | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Target:
    label: str
    write: Callable[["Plan"], Snippet]
    fallback: Callable[["Plan"], Snippet] | None = None  # for when `write` raises Inexact
    score: str = ""  # where its hits keep the score...
    wrapper: str = ""  # ...and the document's fields
    unwraps: tuple[str, ...] = WRAPPERS  # dropped from the start of pasted paths
    kinds: tuple[str, ...] = tuple(SCORE_KINDS)  # the score kinds it can report
    cosine: str | None = None  # how it reports a cosine, "raw" or "shifted", if that is fixed


@dataclass
class Plan:
    target: Target
    decay: Decay
    preview: Preview
    score: str
    dates: list[DateField]
    evergreen: FieldMatch | None
    score_kind: str
    rescale: str | None  # a formula that puts the score `reported` on the preview's scale
    depth: int
    collection: str
    vector_field: str | None
    now: float | None
    notes: list[str]

    @property
    def vectors(self) -> str:
        """The vector field, for engines that have no unnamed one."""
        return self.vector_field or "embedding"


def make_plan(
    target: Target, decay: Decay, options: ExportOptions, results: Results | None
) -> Plan:
    given = _given(options)
    layout, preview = results.layout if results else Layout(), preview_of(results)
    notes: list[str] = []

    def unwrap(path: str, pasted: bool) -> str:
        wrappers = target.unwraps if pasted else (target.wrapper,)
        return next((path.removeprefix(w) for w in wrappers if path.startswith(w)), path)

    stored = {unwrap(date.path, True): date.storage for date in layout.dates}
    if "date_field" in given:
        pasted = {date.path for date in layout.dates}
        typed = filter(None, map(str.strip, given["date_field"].split(",")))
        names = [name if name in stored else unwrap(name, name in pasted) for name in typed]
        if not names or not all(names):
            raise FreshnessError("Name at least one date field", "date_field")
    elif not (names := list(stored)):
        names = [DEFAULT_DATE]
        notes.append(f"The date field is taken to be {DEFAULT_DATE}. Check that yours is.")
    dates = [_date_field(name, given, stored, notes) for name in dict.fromkeys(names)]

    evergreen = None
    if text := given.get("evergreen") or layout.evergreen:
        rule = FieldMatch.parse(text)
        evergreen = rule._replace(field=unwrap(rule.field, text == layout.evergreen))
        if results and text != layout.evergreen:
            notes.append("The evergreen rule is not the one that the preview used.")

    kind, rescale = given.get("score_kind", layout.score_kind), None
    if results and "score_kind" not in given:
        kind, rescale = _score_scale(target, layout, preview, notes)
    elif kind not in target.kinds:
        notes.append(f"{target.label} reports {' or '.join(target.kinds)}, not {kind}.")

    depth = _depth(given.get("depth"), preview.depth, notes)
    now = reference_time(given["now"]) if "now" in given else None
    if now is not None:
        notes.append("The time is pinned, so hits will not age. Leave that out in production.")
    return Plan(
        target=target,
        decay=decay,
        preview=preview,
        score=target.score or given.get("score_field", layout.score),
        dates=dates,
        evergreen=evergreen,
        score_kind=kind,
        rescale=rescale,
        depth=depth,
        collection=given.get("collection", "documents"),
        vector_field=given.get("vector_field"),
        now=now,
        notes=notes,
    )


def _given(options: ExportOptions) -> dict[str, str]:
    given = {}
    for name, label, _, choices in EXPORT_OPTIONS:
        if value := (getattr(options, name) or "").strip():
            if choices and value not in choices:
                known = ", ".join(choices)
                raise FreshnessError(f"{label}: {quoted(value)} is not one of {known}", name)
            given[name] = value
    return given


def _date_field(
    name: str, given: dict[str, str], stored: dict[str, Storage], notes: list[str]
) -> DateField:
    storage = given.get("date_storage") or stored.get(name) or next(iter(stored.values()), "iso")
    if storage not in STORAGES:
        message = f"{quoted(name)} was pasted as neither ISO dates nor epochs. How is it stored?"
        raise Question(message, "date_storage", STORAGES)
    if stored and name not in stored:
        notes.append(f"The preview did not use {quoted(name)}. It is read as: {STORAGES[storage]}.")
    return DateField(name, cast(Storage, storage))


def _score_scale(
    target: Target, layout: Layout, preview: Preview, notes: list[str]
) -> tuple[str, str | None]:
    """The score kind and rescaling under which the target's scores are those previewed."""
    paths = [date.path for date in layout.dates]
    wrapped = target.wrapper and any(path.startswith(target.wrapper) for path in paths)
    if wrapped and layout.score == target.score:
        return layout.score_kind, None  # the paste is this target's own response
    kind = layout.score_kind if layout.score_kind in target.kinds else "similarity"
    raw = preview.negative or layout.score_kind != "similarity"
    raw = raw or any(path.startswith(("payload.", "entity.")) for path in paths)
    pasted = "shifted" if layout.score == "_score" else "raw" if raw else None

    if pasted and target.cosine and pasted != target.cosine and kind == "similarity":
        notes.append(
            "The pasted scores and this engine's differ in scale: one is the cosine, the other "
            "(1 + cosine) / 2. The export converts them."
        )
        return kind, "(1 + reported) / 2" if pasted == "shifted" else "2 * reported - 1"
    if target.score:
        notes.append(
            f"The score kind is taken to be {kind}. Check that your search in {target.label} "
            "uses that metric, and gives the scores that you previewed."
        )
    return kind, None


def _depth(text: str | None, previewed: int, notes: list[str]) -> int:
    if text is None:
        return previewed or DEFAULT_DEPTH
    depth = int(text) if text.isdecimal() and len(text) < 10 else 0
    if not 1 <= depth <= MAX_DEPTH:
        message = f"Depth: {quoted(text)} is not a whole number from 1 to {MAX_DEPTH:,}"
        raise FreshnessError(message, "depth")
    if previewed and depth != previewed:
        effect = (
            "A deeper list lets in fresh but weak hits that the preview never showed."
            if depth > previewed
            else "Hits that decay lifted from further down will be missing."
        )
        notes.append(f"The depth is {depth:,}, but the preview had {previewed:,} hits. {effect}")
    return depth
