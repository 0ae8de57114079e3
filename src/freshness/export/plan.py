"""The plan that an export is written from: the setting, the paste and the options, settled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from freshness.decay import Decay, NoDecay
from freshness.errors import FreshnessError, Question, quoted
from freshness.export.field_types import StoredField, stated_types
from freshness.export.paste import Paste
from freshness.export.pipeline import STORAGES
from freshness.export.preview import Preview
from freshness.export.scales import Conversion, conversion
from freshness.export.stores import (
    CODE,
    METADATA,
    MILVUS,
    POSTGRES,
    QDRANT,
    Store,
    stored_path,
    typed_path,
)
from freshness.policy import Policy, Rule
from freshness.results import DateField, Storage
from freshness.values.dates import reference_time
from freshness.values.matching import FieldMatch

DEFAULT_DATE, DEFAULT_DEPTH, MAX_DEPTH = "created_at", 50, 1_000_000
SIMILARITIES_ASSUMED = (
    "Scores are taken to be similarities. If your collection is Euclidean, give its score kind."
)


@dataclass
class Plan:
    """Every path is as the target has it, less the wrapper that its hits put round a document."""

    label: str
    store: Store
    policy: Policy
    evergreen: FieldMatch | None
    preview: Preview
    from_store: bool  # whether the paste is a known engine's or framework's
    search: str  # one of SEARCHES
    collection: str
    vector_field: str | None
    depth: int
    score: str  # blank if hits have none, and rank as they come
    score_kind: str
    rescale: str | None  # a formula that puts the score `reported` on the preview's scale
    dates: list[DateField]  # empty if hits have ages
    date_format: str | None
    age: str | None
    query_time: str | None
    document: str | None
    fields: dict[str, StoredField]  # the dates, and those that the policy reads
    now: float | None
    notes: list[str] = field(default_factory=list)

    @property
    def vectors(self) -> str:
        """The vector field, for engines that have no unnamed one."""
        return self.vector_field or "embedding"

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return _with_evergreen(self.policy, self.evergreen)

    @property
    def decays(self) -> list[Decay]:
        """All that can score a hit."""
        others = [rule.decay for rule in self.rules if not rule.evergreen]
        period = [self.policy.period_decay] if self.policy.periods else []
        return [self.policy.decay, *others, *period]

    @property
    def expiry(self) -> DateField | None:
        """The field that makes hits outdated, if it is known to hold dates."""
        match = self.policy.outdated_match
        if match and (storage := self.fields[match.field].type) in (*STORAGES, "other"):
            return None if match.values else DateField(match.field, cast(Storage, storage))
        return None


def _with_evergreen(policy: Policy, evergreen: FieldMatch | None) -> tuple[Rule, ...]:
    return (Rule(evergreen, NoDecay()), *policy.rules) if evergreen else policy.rules


class _Paths(NamedTuple):
    """What the target calls each field."""

    paste: Paste
    store: Store
    under: str | None

    def of(self, name: str) -> str:
        """For a field that the user named."""
        if pasted := self.paste.path(name):
            return stored_path(pasted, self.paste.origin, self.store, self.under)
        return typed_path(name, self.store, self.under)

    def of_pasted(self, path: str | None) -> str | None:
        """For a path of the layout, unless it is a place in a tuple, which no store knows."""
        if not path or (path.isdecimal() and self.store is not CODE):
            return None
        return stored_path(path, self.paste.origin, self.store, self.under)


def make_plan(
    label: str, store: Store, policy: Policy, given: Mapping[str, str], paste: Paste
) -> Plan:
    """`given` are the options that are not blank. Raises a `Question` where more must be known."""
    paths, notes = _Paths(paste, store, given.get("stored_under")), list[str]()
    layout, results = paste.layout, paste.results

    evergreen = None
    if text := given.get("evergreen") or layout.evergreen:
        evergreen = FieldMatch.parse(text)
        if results and text != layout.evergreen:
            notes.append("The evergreen rule is not the one that the preview used.")
    rules = _with_evergreen(policy, evergreen)
    preview = paste.preview([rule.match for rule in rules])

    # Only code can be handed ages: what an engine stores is a date.
    takes_ages = (store is CODE or store in METADATA) and "date_field" not in given
    age = paths.of_pasted(layout.age) if takes_ages else None
    dates = [] if age else _dates(paths, given, notes)
    fields = {paths.of(date.path): paste.field(date.path) for date in layout.dates}
    fields |= _policy_fields(paths, policy, rules, given.get("field_types", ""))

    scale = _conversion(paths, label, preview, given)
    notes += filter(None, [scale.note])
    now = reference_time(given["now"]) if "now" in given else None
    if now is not None:
        notes.append("The time is pinned, so hits will not age. Leave that out in production.")
    plain_search = results is None or "vector_field" in given
    return Plan(
        label=label,
        store=store,
        policy=policy.renamed(paths.of),
        evergreen=evergreen and evergreen._replace(field=paths.of(evergreen.field)),
        preview=preview,
        from_store=paste.origin.store is not None,
        search=given.get("search", "nearest" if plain_search else "own"),
        collection=given.get("collection", "documents"),
        vector_field=given.get("vector_field"),
        depth=_depth(given.get("depth"), preview.depth, notes),
        score=store.score or given.get("score_field") or _score(paste, store),
        score_kind=scale.kind,
        rescale=scale.formula,
        dates=dates,
        date_format=None if "date_storage" in given else paste.date_format,
        age=age,
        query_time=layout.query_time if store is CODE and not age else None,
        document=paths.of_pasted(layout.document) if policy.versions else None,
        fields=fields,
        now=now,
        notes=notes,
    )


def _score(paste: Paste, store: Store) -> str:
    if store is not POSTGRES:
        return paste.layout.score
    own_column = paste.origin.store is None and not paste.layout.score.isdecimal()
    return paste.layout.score if own_column else "score"


def _conversion(
    paths: _Paths, label: str, preview: Preview, given: Mapping[str, str]
) -> Conversion:
    paste, store, _ = paths
    kind = given.get("score_kind", paste.layout.score_kind)
    if paste.results and "score_kind" not in given:
        return conversion(label, store, paste.origin.store, kind, preview, given)
    if kind not in store.kinds:
        return Conversion(kind, None, f"{label} reports {' or '.join(store.kinds)}, not {kind}.")
    if "score_kind" not in given and store in (QDRANT, MILVUS):
        return Conversion(kind, None, SIMILARITIES_ASSUMED)
    return Conversion(kind)


def _dates(paths: _Paths, given: Mapping[str, str], notes: list[str]) -> list[DateField]:
    paste = paths.paste
    stored = {path: d.storage for d in paste.layout.dates if (path := paths.of_pasted(d.path))}
    if "date_field" in given:
        wanted = filter(None, map(str.strip, given["date_field"].split(",")))
        names = [name if name in stored else paths.of(name) for name in wanted]
        if not names or not all(names):
            raise FreshnessError("Name at least one date field", "date_field")
    elif not (names := list(stored)):
        names = [typed_path(DEFAULT_DATE, paths.store, paths.under)]
        notes.append(f"The date field is taken to be {names[0]}. Check that yours is.")

    dates = []
    for name in dict.fromkeys(names):
        storage = (
            given.get("date_storage") or stored.get(name) or next(iter(stored.values()), "iso")
        )
        # A table may show dates otherwise than they are stored. A store's own response does not.
        if storage == "other" and paths.store not in (CODE, *METADATA) and not paste.origin.store:
            raise storage_question(name)
        if stored and name not in stored:
            reading = f" It is read as: {STORAGES[storage]}." if storage in STORAGES else ""
            notes.append(f"The preview did not use {quoted(name)}.{reading}")
        dates.append(DateField(name, cast(Storage, storage)))
    return dates


def storage_question(name: str) -> Question:
    message = f"{quoted(name)} was pasted as neither ISO dates nor epochs. How is it stored?"
    return Question(message, "date_storage", STORAGES)


def _policy_fields(
    paths: _Paths, policy: Policy, rules: tuple[Rule, ...], types: str
) -> dict[str, StoredField]:
    names = dict.fromkeys([*(rule.match.field for rule in rules), *policy.fields])
    fields = {paths.of(name): paths.paste.field(name) for name in names}
    if (match := policy.outdated_match) and not match.values:
        fields[paths.of(match.field)] = paths.paste.field(match.field, outdates=True)
    for name, kind in stated_types(types).items():
        path = name if name in fields else paths.of(name)
        if path not in fields:
            raise FreshnessError(f"The setting does not read {quoted(name)}", "field_types")
        fields[path] = fields[path]._replace(type=kind, marks=kind not in STORAGES)
    return fields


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
