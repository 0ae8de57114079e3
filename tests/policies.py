"""Random policies and hits, and the policy's rules as the manual states them, a hit at a time."""

import math

from freshness import NoDecay, Policy, Power
from tests.test_decay import random_decay

NOW, DAY = 1767225600, 86400


def random_policy(rng):
    matches = rng.sample(["type=news", "type=faq,blog", "type=blog", "pinned"], rng.randint(0, 3))
    decays = (random_decay(rng) for _ in matches)
    return Policy(
        random_decay(rng),
        {m: NoDecay() if d.scale is None else d for m, d in zip(matches, decays, strict=True)},
        versions=rng.choice([None, "page"]),
        outdated=rng.choice([None, "superseded_by", "valid_until"]),
        period_cost=rng.choice([0.07, 0.5]),
    )


def random_period(rng):
    start = NOW - rng.choice([-20, 5, 30, 100]) * DAY
    return rng.choice([None, None, (start, start + 10 * DAY), (start, None), (None, start)])


def random_hits(rng, count=12):
    def moment():
        return NOW - rng.choice([0, -3, 20, 30, 90, rng.randrange(2000)]) * DAY

    return [
        {
            "doc": f"d{rng.randrange(count)}",
            "score": rng.choice([0, 0.5, -0.5, rng.uniform(-1, 1), rng.random(), rng.random()]),
            "at": None if row and rng.random() < 0.15 else moment(),
            "type": rng.choice(["news", "faq", "blog", "guide", None]),
            "pinned": rng.random() < 0.1,
            "page": rng.choice(["a", "b", "c", "", None]),
            "superseded_by": rng.choice([None, None, None, "", "d1"]),
            "valid_until": rng.choice([None, None, moment()]),
        }
        for row in range(count)
    ]


def rule_of(policy, hit):
    for (field, values), decay in policy.rules:
        if hit[field] in values if values else hit[field]:
            return decay
    return None


def expected(policy, hits, period):
    """Each hit's adjusted score, and whether it is outdated."""
    start, end = period or (None, None)
    start, end = -math.inf if start is None else start, math.inf if end is None else end

    def existed(hit):
        return hit["at"] is not None and hit["at"] < end

    def version_date(hit):
        same = (h for h in hits if (h["doc"], h["page"]) == (hit["doc"], hit["page"]))
        return max(h["at"] for h in same if existed(h))

    def is_outdated(hit):
        if policy.versions and hit["page"] and existed(hit):
            newest = max(h["at"] for h in hits if h["page"] == hit["page"] and existed(h))
            if version_date(hit) < newest:
                return True
        if policy.outdated == "valid_until" and hit["valid_until"]:
            if end == math.inf or start <= NOW < end:
                return hit["valid_until"] <= NOW
            return hit["valid_until"] < end
        return policy.outdated == "superseded_by" and bool(hit["superseded_by"])

    found = []
    for hit in hits:
        rule, at = rule_of(policy, hit), hit["at"]
        evergreen = isinstance(rule, NoDecay)
        if period:
            decay = Power(policy.period_cost, undated=policy.decay.undated)
            age = at and max(start - at, at - end, 0) / DAY
        else:
            decay, age = (
                policy.decay if evergreen else rule or policy.decay,
                at and (NOW - at) / DAY,
            )
        factor = 1 if evergreen else decay.factor(decay.undated_age if age is None else age)
        found.append(
            (decay.adjust([hit["score"]], [factor])[0], is_outdated(hit) and not evergreen)
        )
    return found
