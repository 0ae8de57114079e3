from html import unescape
from pathlib import Path

from freshness.page.exporting import current_export
from freshness.page.links import open_fragment, to_fragment
from tests.page.support import act, drawn, enter, opened, settled

RESPONSES = Path(__file__).parent.parent / "responses"


def exporting(name, target):
    state = opened()
    act(state, "paste", (RESPONSES / name).read_text())
    act(state, "show", "export")
    act(state, "export.target", target)
    return state


def view(state):
    return unescape(drawn(state)["export"])


def test_an_answer_holds_only_for_its_paste_and_target():
    state = exporting("opensearch_search.json", "qdrant")
    act(state, "export_answer.engine_score", "cosine")
    act(state, "export_answer.pasted_scale", "shifted")
    converted = current_export(state).text
    assert "converted" in view(state)
    act(state, "export.target", "python")
    assert "lambda" not in current_export(state).text
    act(state, "export.target", "qdrant")
    open_fragment(receiver := opened(), to_fragment(state, documents=True))
    assert current_export(settled(receiver)).text == converted
    act(state, "paste", (RESPONSES / "qdrant_query_points.json").read_text())
    assert "converted" not in view(state)


def test_edits_and_a_pinned_time_are_said_not_to_travel():
    state = exporting("qdrant_query_points.json", "python")
    assert "does not travel" not in view(state)
    enter(state, "read.now", "2026-01-01")
    enter(state, "cell.age", "3d", row=0)
    enter(state, "cell.score", "0.1", row=1)
    for words in "pinned reference time", "Ages edited by hand", "Scores edited by hand":
        assert words in view(state)


def test_the_whole_policy_is_exported():
    state = exporting("chunked/qdrant_groups.json", "langchain")
    act(state, "setting.versions", "payload.metadata.doc_id")
    assert 'versions="doc_id"' in view(state)


def test_the_install_line_names_the_sites_wheel_and_the_adapters_extra():
    line = 'pip install "freshness-decay[haystack] @ https://example.org/freshness/freshness_decay-'
    assert line in view(exporting("haystack_to_dict.json", "haystack"))


def test_the_heading_says_when_the_text_carries_rules():
    state = opened()
    act(state, "show", "export")
    assert "with your rules" not in drawn(state)["export"]
    act(state, "setting.periods", "1")
    assert "Exponential, half-life 60 days, with your rules" in drawn(state)["export"]
