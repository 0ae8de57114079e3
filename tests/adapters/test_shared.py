"""What the adapters that take a list of documents do alike."""

import pytest
from haystack import Document, Pipeline
from llama_index.core.schema import NodeWithScore, TextNode

from freshness import Exponential, FreshnessError, NoDecay, Policy, Power
from freshness.adapters.haystack import FreshnessRanker
from freshness.adapters.llamaindex import FreshnessPostprocessor

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
POLICY = Policy(
    Power(0.04),
    {"kind=news": Exponential("3d"), "kind=faq": NoDecay()},
    versions="page",
    outdated="superseded_by",
    periods=True,
)
PAGES = [
    {"at": "2024-03-01", "page": "pricing"},
    {"at": "2025-12-01", "page": "pricing"},
    {"at": "2025-12-20", "kind": "news"},
]


def llamaindex(scores, metadata, query=None, **options):
    made = FreshnessPostprocessor(**options)
    loaded = FreshnessPostprocessor.from_json(made.to_json())
    assert loaded.decay == made.decay
    rows = enumerate(zip(scores, metadata, strict=True))
    nodes = [NodeWithScore(node=TextNode(id_=str(n), metadata=m), score=s) for n, (s, m) in rows]
    return [int(hit.id_) for hit in loaded.postprocess_nodes(nodes, query_str=query)]


def haystack(scores, metadata, query=None, **options):
    pipeline = Pipeline()
    pipeline.add_component("fresh", made := FreshnessRanker(**options))
    saved = Pipeline.loads(pipeline.dumps(), allowed_modules=["freshness.adapters.haystack"])
    loaded = saved.get_component("fresh")
    assert loaded.decay == made.decay
    rows = enumerate(zip(scores, metadata, strict=True))
    documents = [Document(id=str(n), meta=m, score=s) for n, (s, m) in rows]
    return [int(hit.id) for hit in loaded.run(documents, query=query)["documents"]]


@pytest.fixture(params=[llamaindex, haystack])
def order(request):
    """The documents' places in their new order, by an adapter that was saved and loaded."""

    def order(scores, metadata=None, query=None, **options):
        usual = {"decay": Exponential("60d"), "date": "at", "now": "20260101"}
        metadata = metadata or [{"at": "2026-01-01"}] * len(scores)
        return request.param(scores, metadata, query, **usual | options)

    return order


@pytest.mark.parametrize("scores", [[0.1, 0.4, 0.9], [0.1, 0.1, 0.4, 0.4, 0.9]])
def test_scores_that_rise_are_refused(order, scores):
    with pytest.raises(FreshnessError, match="score_kind"):
        order(scores)
    assert order(scores, score_kind="squared-l2")[0] == 0
    assert order(scores, check_order=False)[0] == len(scores) - 1


def test_distances_that_fall_are_refused(order):
    with pytest.raises(FreshnessError, match="score_kind"):
        order([0.9, 0.4, 0.1], score_kind="cosine-distance")


@pytest.mark.parametrize(
    ("scores", "expected"),
    [([0.5], [0]), ([0.5, 0.5, 0.5], [0, 1, 2]), ([0.5, 0.4, 0.9, 0.8], [2, 3, 0, 1])],
    ids=["one hit", "ties", "joined lists"],
)
def test_lists_that_do_not_rise_throughout_are_ranked(order, scores, expected):
    assert order(scores) == expected


def test_two_scores_that_rise_only_warn(order):
    with pytest.warns(UserWarning, match="score_kind"):
        assert order([0.4, 0.9]) == [1, 0]


def test_a_policy_is_given_the_query(order):
    scores = [0.9, 0.8, 0.7]
    assert order(scores, PAGES, "pricing", decay=POLICY) == [1, 2, 0]
    assert order(scores, PAGES, "pricing as of March 2024", decay=POLICY) == [0, 1, 2]
    with pytest.raises(FreshnessError, match="query"):
        order(scores, PAGES, decay=POLICY)


@pytest.mark.parametrize("wrapper", ["node.metadata.", "payload.meta.", "0.metadata."])
def test_a_policy_made_on_a_paste_finds_its_fields(order, wrapper):
    policy = POLICY.renamed(wrapper.__add__)
    assert order([0.9, 0.8, 0.7], PAGES, "pricing", decay=policy) == [1, 2, 0]


def test_ages_and_ranks_stand_in_for_dates_and_scores(order):
    ages = [{"days": 30}, {"days": 0}]
    assert order([None, None], ages, date=None, age="days", score_kind="rank") == [1, 0]


@pytest.mark.parametrize("wrong", [{"decay": "60d"}, {"score_kind": "near"}, {"date": None}])
@pytest.mark.parametrize("adapter", [FreshnessPostprocessor, FreshnessRanker])
def test_a_wrong_set_up_is_refused_before_the_first_query(adapter, wrong):
    with pytest.raises(ValueError, match=r"setting is a decay|Score kind|date= or age="):
        adapter(**{"decay": Exponential("60d"), "date": "at"} | wrong)
