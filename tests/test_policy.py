"""Rules by type, versions, outdated marks and periods."""

import pickle
import random
from itertools import pairwise
from types import SimpleNamespace

import pytest
from pytest import approx

import freshness
from freshness import Decay, Exponential, FreshnessError, NoDecay, Policy, Power, Step, rerank
from freshness.insight import why_never_first, winners
from tests.policies import NOW, expected, random_hits, random_period, random_policy, rule_of

# Stored by the release that made setting format 2: never edit it.
SETTING_2 = """{
  "v": 2,
  "model": "power",
  "cost": "0.04",
  "undated": "fresh",
  "rules": [
    {"match": "doc_type=news", "model": "exponential", "half_life": "3d", "floor": "0.1"},
    {"match": "doc_type=faq,\\"a, b\\"", "model": "none"}
  ],
  "versions": "page",
  "outdated": "superseded_by",
  "periods": true,
  "period_cost": 0.1
}"""


def ranked(policy, *hits, **options):
    """Hits are (id, score, date, other fields)."""
    items = [{"id": id, "score": score, "at": at, **dict(*more)} for id, score, at, *more in hits]
    return rerank(items, policy, date="at", **{"now": "2026-01-01"} | options)


def order(ranking):
    """The ids, with a star on those that are outdated."""
    return " ".join(hit.item["id"] + ("*" if hit.outdated else "") for hit in ranking)


def test_the_first_rule_that_matches_picks_the_decay():
    policy = Policy(Power(0.5), {"type=news": Exponential("1d"), "type=faq,news": NoDecay()})
    hits = [(kind, 0.8, "2025-12-29", {"type": kind}) for kind in ("news", "faq", "guide")]
    assert [(hit.adjusted, hit.evergreen) for hit in ranked(policy, *hits)] == [
        (0.8, True),
        (0.2, False),
        (0.1, False),
    ]


def test_a_rule_with_no_decay_is_the_evergreen_option_even_under_a_blend():
    decay = Exponential("30d", blend=0.5)
    hits = [("a", 0.4, None, {"type": "faq"}), ("b", 0.6, "2025-12-02")]
    by_rule = ranked(Policy(decay, {"type=faq": NoDecay()}), *hits)
    assert list(by_rule) == list(ranked(decay, *hits, evergreen="type=faq"))
    assert by_rule.adjusted == [0.7, 0.55]


def test_each_rule_has_its_own_say_on_undated_rows():
    strict, hits = (
        Exponential(1, undated="error"),
        [("a", 1, "2026-01-01"), ("b", 1, None, {"n": 1})],
    )
    assert ranked(Policy(strict, {"n": Step(1)}), *hits).factors == [1, 0.3]
    with pytest.raises(FreshnessError, match="Row 2 has no date"):
        ranked(Policy(Step(1), {"n": strict}), *hits)


def test_rows_that_underflow_under_different_rules_are_still_in_order():
    policy = Policy(Exponential("1h"), {"slow": Exponential("2h")})
    assert (
        order(ranked(policy, ("a", 1, "2025-09-23"), ("b", 1, "2025-08-04", {"slow": 1}))) == "b a"
    )


VERSIONS = Policy(NoDecay(), versions="page")
PRICES = [
    ("v1", 0.9, "2022-01-01", {"page": "prices"}),
    ("v2", 0.8, "2023-01-01", {"page": "prices"}),
    ("v3", 0.5, "2024-01-01", {"page": "prices"}),
    ("v3b", 0.4, "2024-01-01", {"page": "prices"}),
    ("other", 0.6, "2020-01-01", {"page": "help"}),
]


def test_older_versions_come_last_in_their_own_order_and_keep_their_scores():
    ranking = ranked(VERSIONS, *PRICES)
    assert order(ranking) == "other v3 v3b v1* v2*"
    assert ranking[3].adjusted == 0.9
    assert ranking.rulings.outdated[0] == ("version", "prices", 2)


@pytest.mark.parametrize("blank", [None, "", "N/A", float("nan")])
def test_a_blank_value_or_an_undated_hit_is_in_no_group(blank):
    hits = [("a", 0.9, "2020-01-01", {"page": blank}), ("b", 0.8, "2025-01-01", {"page": blank})]
    hits += [("c", 0.7, None, {"page": "x"}), ("d", 0.6, "2025-01-01", {"page": "x"})]
    assert order(ranked(VERSIONS, *hits)) == "a b c d"


def test_the_chunks_of_one_document_stand_or_fall_together():
    hits = [
        ("old", 0.9, "2025-01-01T00:00:02", {"page": "p", "doc": "v1"}),
        ("early", 0.8, "2025-01-01T00:00:01", {"page": "p", "doc": "v2"}),
        ("late", 0.7, "2025-01-01T00:00:03", {"page": "p", "doc": "v2"}),
    ]
    assert order(ranked(VERSIONS, *hits, document="doc")) == "early late old*"


def test_versions_that_share_their_documents_id_are_told_apart_by_date():
    assert order(ranked(VERSIONS, *PRICES, document="page")) == "other v3 v3b v1* v2*"


def test_versions_are_compared_by_date_though_rows_were_fetched_at_different_times():
    hits = [
        ("a", 0.9, "2025-01-01T01:02:03", {"page": "p", "asked": "2025-07-01T03:00:07"}),
        ("b", 0.8, "2025-01-01T01:02:03", {"page": "p", "asked": "2025-06-01"}),
        ("c", 0.7, "2024-12-31", {"page": "p", "asked": "2025-01-02"}),
    ]
    assert order(ranked(VERSIONS, *hits, query_time="asked")) == "a b c*"


def test_an_evergreen_hit_is_never_outdated():
    policy = Policy(NoDecay(), {"id=v1": NoDecay()}, versions="page", outdated="id=v1,v3b")
    assert order(ranked(policy, *PRICES)) == "v1 other v3 v2* v3b*"


@pytest.mark.parametrize(
    ("field", "stale", "current"),
    [
        ("superseded_by", "doc-7", None),
        ("superseded_by", 2045, "N/A"),
        ("superseded_by", "notes/2030-01-01.md", ""),
        ("replacement", 3000, 0),
        ("deprecated", True, False),
        ("expired", 1, "false"),
        ("valid_until", "2025-12-31", "2026-01-02"),
        ("valid_until", 1767139200, 0),
        ("valid_until", "31/12/2025", "9999-12-31"),
        ("gueltig_bis", "2025-12-31", "2026-01-02"),
        ("gueltig_bis", 1767139200, 1767312000),
        ("validThrough", 20251231, 20300101),
        ("end_of_life", 2020, 2030),
        ("valid_until", "2025-12-31", "never"),
        ("valid_until", 1767139200, -1),
        ("valid_to", 20251231, 20300101),
        ("moved_to", "/a/b", None),
        ("review_by", "2025-12-31", "2026-01-02"),
        ("status=deprecated,archived", "Archived", "active"),
    ],
)
def test_a_mark_that_is_set_or_a_date_that_has_passed(field, stale, current):
    name = field.partition("=")[0]
    hits = ("a", 0.9, "2025-01-01", {name: stale}), ("b", 0.8, "2025-01-01", {name: current})
    assert order(ranked(Policy(NoDecay(), outdated=field), *hits)) == "b a*"


def test_an_expiry_that_is_no_date_is_refused():
    with pytest.raises(FreshnessError, match="Row 1, valid_until: 'next spring'"):
        ranked(
            Policy(NoDecay(), outdated="valid_until"),
            ("a", 1, "2025", {"valid_until": "next spring"}),
        )


def test_a_stray_cell_does_not_turn_expiry_dates_into_marks():
    hits = ("a", 1, "2025", {"retire": "2030-01-01"}), ("b", 1, "2025", {"retire": "TBD"})
    with pytest.raises(FreshnessError, match="Row 2, retire: 'TBD'"):
        ranked(Policy(NoDecay(), outdated="retire"), *hits)


def test_hits_that_a_rule_makes_evergreen_need_no_date_even_alone():
    policy = Policy(Power(0.04), {"type=faq": NoDecay()})
    assert ranked(policy, ("a", 0.9, None, {"type": "faq"})).adjusted == [0.9]
    with pytest.raises(FreshnessError, match="No row has a date"):
        ranked(policy, ("a", 0.9, None, {"type": "faq"}), ("b", 0.8, None))


def test_a_policys_fields_are_found_beside_a_flattened_date():
    hits = [{"score": s, "meta.at": at, "meta.page": more["page"]} for _, s, at, more in PRICES]
    assert rerank(hits, VERSIONS, date="meta.at").order == [4, 2, 3, 0, 1]


def test_distance_from_a_named_period_replaces_age():
    policy = Policy(Exponential("1d"), {"type=faq": NoDecay(), "type=news": Step(1)}, periods=True)
    hits = [
        ("in", 1, "2023-05-20", {"type": "news"}),
        ("before", 1, "2023-04-28"),
        ("after", 1, "2023-06-02"),
        ("faq", 1, "2001-01-01", {"type": "faq"}),
    ]
    ranking = ranked(policy, *hits, query="what shipped in May 2023")
    assert ranking.factors == approx([1, 0.93**2, 0.93, 1])
    assert ranking.period.words == "in May 2023"
    assert ranked(policy, *hits, period=("2023-05-01", "2023-06-01")).factors == ranking.factors
    gentler = ranked(policy.replace(period_cost="1%"), *hits, query="in May 2023")
    assert gentler.factors == approx([1, 0.99**2, 0.99, 1])
    for off in ({"query": "what shipped"}, {"query": "in May 2023", "period": False}):
        assert ranked(policy, *hits, **off).factors == approx([0.3, 0, 0, 1])


def test_a_relative_period_counts_from_the_querys_time():
    hits = [("a", 1, "2020-03-04T12:00", {"asked": "2020-03-05"})]
    ranking = ranked(Policy(Step(0.1), periods=True), *hits, query="yesterday", query_time="asked")
    assert ranking.factors == [1]


def test_versions_and_expiry_are_judged_as_of_the_periods_end():
    policy = Policy(NoDecay(), versions="page", outdated="until", periods=True, period_cost=1e-9)
    assert order(ranked(policy, *PRICES, query="prices as of May 2023")) == "v2 other v3 v3b v1*"
    offers = [(id, 1, "2023-01-01", {"until": id}) for id in ("2023-05-10", "2023-09-01")]
    assert order(ranked(policy, *offers, query="in May 2023")) == "2023-09-01 2023-05-10*"


def test_a_period_that_is_still_running_expires_nothing_early():
    policy, offer = Policy(NoDecay(), outdated="until", periods=True), {"until": "2026-06-01"}
    assert order(ranked(policy, ("a", 1, "2026-01-01", offer), query="offers in 2026")) == "a"


def test_a_policy_that_reads_periods_says_when_it_has_no_query():
    [notice] = ranked(Policy(NoDecay(), periods=True), ("a", 1, "2025")).notices
    assert notice.kind == "no-query"


def test_a_policys_fields_are_found_beside_the_date():
    hits = [SimpleNamespace(score=s, payload={"at": at, **more}) for _, s, at, more in PRICES]
    for field in ("page", "payload.page"):
        assert rerank(hits, Policy(NoDecay(), versions=field), date="payload.at").order == [
            4,
            2,
            3,
            0,
            1,
        ]


def test_one_hit_a_document():
    chunks = [
        ("a1", 0.9, "2025", {"doc": "a"}),
        ("a2", 0.8, "2026", {"doc": "a"}),
        ("b", 0.1, "2026"),
    ]
    chunks += [("c", 0.05, "2026")]
    ranking = ranked(Exponential("1y"), *chunks, document="doc", one_per_document=True)
    assert [(hit.item["id"], hit.rank) for hit in ranking] == [("a2", 1), ("b", 2), ("c", 3)]
    assert order(ranking.under(NoDecay())) == "a1 b c"


def ranking_of(policy, hits, period):
    return rerank(hits, policy, date="at", now=NOW, period=period, document="doc")


@pytest.mark.parametrize("seed", range(6))
def test_random_policies_match_the_plain_reference(seed):
    rng = random.Random(seed)
    for _ in range(150):
        policy, hits, period = random_policy(rng), random_hits(rng), random_period(rng)
        ranking, truth = ranking_of(policy, hits, period), expected(policy, hits, period)
        assert ranking.adjusted == approx([adjusted for adjusted, _ in truth], rel=1e-9, abs=1e-300)
        assert [hit.outdated for hit in ranking] == [truth[row][1] for row in ranking.order]
        for above, below in pairwise(ranking):
            assert (not above.outdated, above.adjusted) >= (not below.outdated, below.adjusted)


@pytest.mark.parametrize("seed", range(6))
def test_within_a_rule_further_never_helps_and_a_higher_score_never_hurts(seed):
    rng = random.Random(seed)
    for _ in range(150):
        policy, hits, period = random_policy(rng), random_hits(rng), random_period(rng)
        ranking = ranking_of(policy, hits, period)
        ages, outdated = ranking.effective_ages, ranking.rulings.outdated
        for place, above in enumerate(ranking.order):
            for below in ranking.order[place + 1 :]:
                same_rule = rule_of(policy, hits[above]) is rule_of(policy, hits[below])
                if same_rule and (above in outdated) == (below in outdated):
                    better = hits[below]["score"] > hits[above]["score"]
                    assert not (better and ages[below] <= ages[above])
                    if hits[below]["score"] == hits[above]["score"] and ages[below] < ages[above]:
                        assert ranking.factors[below] == ranking.factors[above]


@pytest.mark.parametrize("seed", range(6))
def test_the_winners_under_a_policy_are_those_that_ranking_afresh_finds(seed):
    rng = random.Random(seed)
    for _ in range(40):
        policy, hits, period = random_policy(rng), random_hits(rng), random_period(rng)
        decay, ranking = policy.decay, ranking_of(policy, hits, period)
        if decay.scale is None:
            continue
        spans = winners(ranking, decay.axis.low, decay.axis.high)
        assert (spans[0].low, spans[-1].high) == (decay.axis.low, decay.axis.high)
        for low, high, row in spans:
            low, high = low * (1 + 1e-6), high / (1 + 1e-6)
            for step in range(9):
                other = policy.replace(decay=decay.with_scale(low * (high / low) ** (step / 8)))
                assert ranking_of(other, hits, period).order[0] == row
        for row in range(len(hits)):
            if why_never_first(ranking, row, 0.1, 0.2).startswith("No setting"):
                assert row not in [span.row for span in spans]


def test_under_another_decay_the_order_is_as_if_ranked_afresh_whatever_came_before():
    rng = random.Random(0)
    for _ in range(60):
        policy, hits, period = random_policy(rng), random_hits(rng), random_period(rng)
        ranking = ranking_of(policy, hits, period)
        for decay in (random_policy(rng).decay for _ in range(5)):
            afresh = ranking_of(policy.replace(decay=decay), hits, period)
            assert list(ranking.under(decay)) == list(afresh)


def test_a_remedy_keeps_the_policys_rules():
    hits = [
        ("a", 0.9, "2025-12-02"),
        ("b", 0.6, "2025-12-22"),
        ("c", 0.3, "2026-01-01", {"page": 1}),
    ]
    [notice] = ranked(Policy(Exponential(1), versions="page"), *hits).notices
    assert notice.remedy == Policy(Power(0.02), versions="page")


def test_putting_an_old_version_last_is_not_reported_as_burying_it():
    hits = [("old", 0.9, "2020", {"page": "p"}), ("new", 0.3, "2025", {"page": "p"})]
    assert ranked(Policy(Power(0.02), versions="page"), *hits).notices == []


def test_a_stored_setting_opens_whole():
    rules = {"doc_type=news": Exponential("3d", floor=0.1), 'doc_type=faq,"a, b"': NoDecay()}
    assert Policy.from_json(SETTING_2) == Policy(
        Power(0.04, undated="fresh"),
        rules,
        versions="page",
        outdated="superseded_by",
        periods=True,
        period_cost=0.1,
    )
    version_1 = {"model": "step", "cutoff": "36h", "penalty": "0.5", "undated": "fresh"}
    assert Policy.from_dict(version_1).simplest == Step("36h", penalty=0.5, undated="fresh")


def test_policies_survive_json_repr_and_pickle():
    rng = random.Random(0)
    for _ in range(200):
        policy = random_policy(rng).replace(periods=rng.random() < 0.5)
        assert Policy.from_json(policy.to_json().encode("utf-16")) == policy
        assert Policy.from_dict(policy.to_dict()) == policy
        assert eval(repr(policy), vars(freshness)) == policy
        assert {pickle.loads(pickle.dumps(policy))} == {policy}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,score", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "an object"),
        ('{"v": 3}', "newer Freshness"),
        ('{"v": "2"}', "not the number 1 or 2"),
        ('{"verdict": "decay", "setting": {}}', "under its key"),
        ('{"model": "power"}', "Cost is needed"),
        ('{"model": ["power"]}', "is not one of"),
        ('{"model": "none", "version": "page"}', "not version"),
        ('{"model": "none", "versions": 3}', "a field's name"),
        ('{"model": "none", "periods": "no"}', "true or false"),
        ('{"model": "none", "rules": {"a": 1}}', "rules is a list"),
        ('{"model": "none", "rules": [{"half_life": 3}]}', "Rule 1 needs a match"),
        ('{"model": "none", "rules": [{"match": "a", "half_life": "3m"}]}', "Rule 1: Half-life"),
        ('{"model": "none", "rules": [{"match": "a=", "half_life": 3}]}', "neither a field"),
    ],
    ids=lambda text: text[:30],
)
def test_a_wrong_setting_file_says_what_is_wrong(text, words):
    with pytest.raises(FreshnessError, match=words):
        Policy.from_json(text)


def test_a_decay_does_not_silently_drop_a_policys_rules():
    with pytest.raises(FreshnessError, match=r"Policy\.from_dict"):
        Decay.from_dict(VERSIONS.to_dict())
