"""A policy: a decay, and the rules that say which rows it applies to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from freshness.axes import percent
from freshness.decay import Decay, NoDecay, Power
from freshness.errors import FreshnessError, quoted
from freshness.parameters import PERIOD_COST
from freshness.values.matching import FieldMatch

FORMAT = 2  # of `to_dict`. Version 1 is a bare decay's, which does not say its version


class Rule(NamedTuple):
    match: FieldMatch
    decay: Decay

    @property
    def evergreen(self) -> bool:
        return isinstance(self.decay, NoDecay)


Rules = Mapping[str, Decay] | Iterable[tuple[str | FieldMatch, Decay]]


@dataclass(frozen=True, init=False)
class Policy:
    """It goes wherever a decay goes.

    `rules` pick another decay for some rows, and the first that matches wins. Hits that share the
    field `versions` are one thing, whose older versions are outdated. `outdated` is a field that
    is set, a date that passes, or `field=value,value`. With `periods`, distance from a period
    that the query names replaces age, at `period_cost` a doubling.
    """

    decay: Decay
    rules: tuple[Rule, ...]
    versions: str | None
    outdated: str | None
    periods: bool
    period_cost: float

    def __init__(
        self,
        decay: Decay,
        rules: Rules = (),
        *,
        versions: str | None = None,
        outdated: str | None = None,
        periods: bool = False,
        period_cost: float | str | None = None,
    ) -> None:
        if not isinstance(periods, bool):
            raise FreshnessError(f"periods is true or false, not {quoted(periods)}", "periods")
        outdated = _field(outdated, "outdated")
        vars(self).update(
            decay=_checked(decay, "A policy"),
            rules=_rules(rules),
            versions=_field(versions, "versions"),
            outdated=outdated and str(FieldMatch.parse(outdated, "outdated")),
            periods=periods,
            period_cost=PERIOD_COST.read(period_cost),
        )

    @staticmethod
    def of(setting: "Setting") -> "Policy":
        """A policy as it is, or a bare decay as a policy with no rules."""
        return setting if isinstance(setting, Policy) else Policy(checked(setting))  # type: ignore[arg-type]

    @property
    def simplest(self) -> "Setting":
        """The bare decay, if that is all there is to this policy."""
        return self.decay if self == Policy(self.decay) else self

    @cached_property
    def period_decay(self) -> Power:
        """What scores the distance from a period."""
        return Power(self.period_cost, undated=self.decay.undated)

    @cached_property
    def outdated_match(self) -> FieldMatch | None:
        return FieldMatch.parse(self.outdated, "outdated") if self.outdated else None

    @property
    def fields(self) -> list[str]:
        """The fields that it reads."""
        names = [rule.match.field for rule in self.rules]
        names += [self.versions or "", self.outdated_match.field if self.outdated_match else ""]
        return list(dict.fromkeys(filter(None, names)))

    def replace(self, **changes: Any) -> "Policy":
        """A copy with some parts changed. Any other name is a parameter of its main decay."""
        parts = {name: changes.pop(name) for name in self.__match_args__ if name in changes}
        if changes:
            parts["decay"] = parts.get("decay", self.decay).replace(**changes)
        return replace(self, **parts)

    def renamed(self, rename: Callable[[str], str]) -> "Policy":
        """The same policy for hits that keep its fields under other paths."""

        def moved(match: FieldMatch) -> FieldMatch:
            return match._replace(field=rename(match.field))

        return self.replace(
            rules=[(moved(match), decay) for match, decay in self.rules],
            versions=self.versions and rename(self.versions),
            outdated=self.outdated_match and str(moved(self.outdated_match)),
        )

    def _parts(self) -> dict[str, Any]:
        """Those that are in use, after the decay and the rules."""
        parts = {"versions": self.versions, "outdated": self.outdated, "periods": self.periods}
        cost = {"period_cost": self.period_cost} if self.period_cost != PERIOD_COST.default else {}
        return {name: value for name, value in parts.items() if value} | cost

    def to_dict(self) -> dict[str, Any]:
        """Plain data that `from_dict` reads in every later release."""
        parts = self._parts()
        if self.rules:  # a list, since their order matters and some tools sort keys
            rules = [{"match": str(match), **decay.to_dict()} for match, decay in self.rules]
            parts = {"rules": rules, **parts}
        return {"v": FORMAT, **self.decay.to_dict(), **parts} if parts else self.decay.to_dict()

    @staticmethod
    def from_dict(setting: Mapping[str, Any]) -> "Policy":
        """From a policy's `to_dict`, or a decay's."""
        values = _as_object(setting, "A setting")
        if "setting" in values:
            raise FreshnessError("This is a whole report. Give the object under its key `setting`")
        if (version := values.pop("v", FORMAT)) not in (1, FORMAT):
            raise FreshnessError(
                f"This setting's `v` is {quoted(version)}, not the number 1 or {FORMAT}. "
                "It was edited, or is from a newer Freshness"
            )
        listed = values.pop("rules", [])
        if not isinstance(listed, list):
            raise FreshnessError(f"rules is a list, not {quoted(listed)}", "rule")
        rules = [_rule_from(rule, number) for number, rule in enumerate(listed, 1)]
        names = ("versions", "outdated", "periods", "period_cost")
        parts = {name: values.pop(name) for name in names if name in values}
        return Policy(Decay.from_dict(values), rules, **parts)

    def to_json(self) -> str:
        """A setting file: one value a line, to review and commit."""
        import json

        return json.dumps({"v": FORMAT} | self.to_dict(), indent=2, ensure_ascii=False) + "\n"

    @staticmethod
    def from_json(text: str | bytes) -> "Policy":
        import json

        if len(text) > 1_000_000:
            raise FreshnessError("This is too large to be a setting file", "setting")
        try:
            return Policy.from_dict(
                json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
            )
        except FreshnessError as error:
            raise FreshnessError(f"The setting file is wrong. {error}", "setting") from None
        except (ValueError, RecursionError) as error:
            raise FreshnessError(f"The setting file is not JSON: {error}", "setting") from None

    def __str__(self) -> str:
        parts = [str(self.decay), *(f"{decay} for {match}" for match, decay in self.rules)]
        if self.versions:
            parts.append(f"the newest version of each {self.versions} wins")
        if self.outdated:
            parts.append(f"outdated by {self.outdated}")
        if self.periods:
            parts.append(f"periods named by the query, at {percent(self.period_cost)}")
        return "; ".join(parts)

    def __repr__(self) -> str:
        parts = self._parts()
        if self.rules:
            parts = {"rules": {str(match): decay for match, decay in self.rules}, **parts}
        arguments = (f"{name}={value!r}" for name, value in parts.items())
        return f"Policy({', '.join([repr(self.decay), *arguments])})"


Setting = Decay | Policy


def checked(setting: object) -> Setting:
    if isinstance(setting, Setting):
        return setting
    raise FreshnessError(
        f'A setting is a decay or a policy, such as Exponential("60d"), not {quoted(setting)}'
    )


def with_decay(setting: Setting, decay: Decay) -> Setting:
    """A setting's rules, if it has any, around another main decay."""
    return setting.replace(decay=decay) if isinstance(setting, Policy) else decay


def _checked(decay: object, owner: str) -> Decay:
    if not isinstance(decay, Decay):
        raise FreshnessError(
            f'{owner} takes a decay such as Exponential("60d"), not {quoted(decay)}'
        )
    return decay


def _field(name: object, option: str) -> str | None:
    if name is not None and not isinstance(name, str):
        raise FreshnessError(f"{option} is a field's name, not {quoted(name)}", option)
    return (name or "").strip() or None


def _rules(given: Rules) -> tuple[Rule, ...]:
    rules: dict[FieldMatch, Rule] = {}
    for pair in given.items() if isinstance(given, Mapping) else given or ():
        if not isinstance(pair, tuple | list) or not isinstance(pair[0], str | FieldMatch):
            raise FreshnessError('Rules are such as {"doc_type=news": Exponential("3d")}', "rule")
        match = FieldMatch.parse(pair[0], "rule") if isinstance(pair[0], str) else pair[0]
        rule = Rule(match, _checked(pair[1], f"The rule {quoted(str(match))}"))
        if rule.evergreen and rule.decay.blend:
            raise FreshnessError("A rule with no decay takes the main blend, not its own", "rule")
        if rules.setdefault(match, rule) != rule:
            raise FreshnessError(f"There are two rules for {quoted(str(match))}", "rule")
    return tuple(rules.values())


def _as_object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise FreshnessError(f"{what} is an object of names and values, not {quoted(value)}")
    return dict(value)


def _rule_from(data: object, number: int) -> tuple[str, Decay]:
    values = _as_object(data, f"Rule {number}")
    if not isinstance(match := values.pop("match", None), str):
        raise FreshnessError(f"Rule {number} needs a match, such as doc_type=news", "rule")
    try:
        return match, Decay.from_dict(values)
    except FreshnessError as error:
        raise FreshnessError(f"Rule {number}: {error}", "rule") from None
