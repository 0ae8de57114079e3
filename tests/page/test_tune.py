from freshness import NoDecay, Policy, Power
from freshness.page import queue, tuner
from freshness.reading import read
from freshness.tuning import Advice, Report, evaluate, synthetic_example
from tests.page.support import act, drawn, grades, opened
from tests.tuning.support import as_csv, manual, sloping


def loaded(text, view="compare"):
    state = opened()
    act(state, "paste", text)
    act(state, "show", view)
    return state


def in_the_queue():
    state = loaded(as_csv(sloping(0.02)), "tune")
    act(state, "open_queue")
    return state


def test_a_few_rows_get_no_offer_and_start_no_work():
    for state in opened(), loaded(as_csv(sloping(0.02, queries=3))):
        assert not drawn(state)["offer"] and not state.jobs.get(tuner.SEARCH)


def test_with_no_sign_the_offer_is_to_turn_decay_off():
    state = loaded(as_csv(sloping(0)))
    assert "no sign" in drawn(state)["offer"] and "Turn decay off" in drawn(state)["offer"]
    act(state, "apply")
    assert state.policy == Policy(NoDecay())
    act(state, "show", "tune")
    act(state, "start_gently")
    assert state.policy == Policy(Power(0.02))


def test_neither_a_slider_move_nor_applying_the_pick_searches_again():
    hits, qrels = manual()
    for query, own in hits.items():
        for hit in own:
            hit["relevance"] = qrels[query].get(hit["id"], 0)
    state = loaded(as_csv(hits), "tune")
    search = state.jobs.get(tuner.SEARCH)
    act(state, "slider", "100")
    assert (
        tuner.finding(state).current_score
        == evaluate(state.results, state.policy).metrics["nDCG@10"]
    )
    act(state, "apply")
    assert state.policy.versions == "page" and state.jobs.get(tuner.SEARCH) is search


def test_the_users_rules_are_kept_by_the_advice():
    state = loaded(as_csv(manual()[0]), "tune")
    act(state, "add_rule", '["kind", "guide"]')
    rules = state.policy.rules
    act(state, "apply", "page")
    assert rules and (state.policy.rules, state.policy.versions) == (rules, "page")
    assert tuner.finding(state).versions is None


def test_a_query_counts_only_once_its_last_disputed_hit_is_graded():
    state = in_the_queue()
    first = queue.turn(state)
    for _ in range(first.total - 1):
        act(state, "judge", "1")
        assert isinstance(tuner.finding(state), Advice)
    act(state, "close_queue")
    assert "half graded" in drawn(state)["tune"]
    act(state, "open_queue")
    act(state, "judge", "0")
    report = tuner.finding(state)
    assert (report.metric, [change.query for change in report.changes]) == ("nDCG@5", [first.query])
    assert queue.turn(state).query != first.query
    act(state, "undo")
    assert queue.turn(state)[::2] == (first.query, first.total - 1)
    assert isinstance(tuner.finding(state), Advice)


def test_a_skipped_query_gets_no_grade():
    state = in_the_queue()
    skipped = queue.turn(state).query
    act(state, "skip_query")
    act(state, "judge", "-1")
    assert list(grades(state)) == [queue.turn(state).query] != [skipped]


def test_a_half_graded_query_holds_nothing_back_from_other_results():
    state = in_the_queue()
    act(state, "judge", "1")
    act(state, "synthetic")
    report = tuner.finding(state)
    assert isinstance(report, Report)
    assert len(report.changes) == len(read(synthetic_example()).results.queries)
    assert "agree on every hit that is left" in drawn(state)["tune"]


def test_a_versions_field_that_is_denied_is_not_brought_up_again():
    state, guess = loaded(as_csv(manual()[0]), "tune"), "one page in several versions"
    assert guess in drawn(state)["tune"] and 'action="tune.not_versions"' in drawn(state)["tune"]
    act(state, "tune.not_versions", "page")
    assert guess not in drawn(state)["tune"] and "tune-confirm" not in drawn(state)["tune"]
    act(state, "show", "compare")
    assert guess not in drawn(state)["offer"]
    act(state, "undo")
    assert "tune-confirm" in drawn(state)["tune"] or guess in drawn(state)["offer"]


def test_rules_left_from_other_results_can_be_removed_where_they_stop_the_search():
    state = loaded(as_csv(sloping(0.02)), "tune")
    act(state, "setting.outdated", "superseded_by")
    assert "superseded_by" in drawn(state)["tune"] and "Remove all rules" in drawn(state)["tune"]
    act(state, "remove_rules")
    assert 'id="verdict"' in drawn(state)["tune"]
