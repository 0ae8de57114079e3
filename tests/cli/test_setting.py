"""A policy on the command line: as options, and as a file."""

import json
import random
import shlex

import click
import pytest
from click.testing import CliRunner

from freshness import Exponential, NoDecay, Policy, Power, Step
from freshness.cli import main
from freshness.cli.setting import options_for, setting_from, setting_options
from tests.policies import random_policy

HITS = """query,id,doc_id,page,type,score,updated
prices,a1,a,prices,guide,0.9,2023-01-01
prices,b1,b,prices,guide,0.8,2025-12-31
prices,b2,b,prices,guide,0.7,2025-12-31
prices,c1,c,help,FAQ,0.6,2001-01-01
"""


def parsed(text):
    command = click.command()(setting_options(lambda **options: setting_from(options)))
    return command.main(shlex.split(text), standalone_mode=False)


def rerank(text, hits=HITS):
    arguments = ["rerank", "-", "--now", "2026-01-01", *shlex.split(text)]
    return CliRunner().invoke(main, arguments, input=hits, catch_exceptions=False)


@pytest.mark.parametrize(
    ("rule", "decay"),
    [
        ("3d", Exponential("3d")),
        ("2 weeks", Exponential("2w")),
        ("4%", Power(0.04)),
        ("none", NoDecay()),
        ("power 0.1 onset=1w", Power(0.1, onset="1w")),
        ("step 90d penalty=0.5", Step("90d", penalty=0.5)),
        ("half-life=3d floor=0.2", Exponential("3d", floor=0.2)),
    ],
)
def test_a_rules_decay(rule, decay):
    assert parsed(f"--cost 2% --rule 'ns:type=a,b:{rule}'") == Policy(
        Power(0.02), {"ns:type=a,b": decay}
    )


def test_a_rule_follows_the_undated_option_unless_it_has_its_own():
    policy = parsed("--cost 2% --undated fresh --rule a:3d --rule 'b:3d undated=1y'")
    assert [rule.decay.undated for rule in policy.rules] == ["fresh", 365]


def test_a_mark_that_holds_objects():
    hits = [
        {"id": "a", "score": 0.9, "age": 1, "superseded_by": {"id": 5}},
        {"id": "b", "score": 0.8, "age": 1},
    ]
    run = rerank("--outdated superseded_by --format jsonl", json.dumps(hits))
    assert [json.loads(line)["id"] for line in run.stdout.splitlines()] == ["b", "a"]


def test_rules_alone_need_no_curve():
    assert parsed("--versions page") == Policy(NoDecay(), versions="page")
    assert parsed("--periods --half-life 3d") == Policy(Exponential(3), periods=True)


def test_the_options_printed_for_a_policy_give_that_policy():
    rng = random.Random(0)
    for _ in range(100):
        policy = rng.choice(
            [
                policy := random_policy(rng).replace(periods=True),
                policy.replace(periods=False, period_cost=None),
            ]
        )
        assert parsed(options_for(policy)) == policy.simplest
    awkward = Policy(NoDecay(), {'it\'s $HOME="a, b"': Step(1)}, versions="my page; rm")
    assert parsed(options_for(awkward)) == awkward


def test_options_change_parts_of_a_setting_file(tmp_path):
    policy = Policy(Power(0.04, floor=0.5), {"type=faq": NoDecay()}, versions="page", periods=True)
    (file := tmp_path / "policy.json").write_text(policy.to_json())
    assert parsed(f"--setting {file}") == policy
    assert parsed(f"--setting {file} --cost 7% --no-periods") == policy.replace(
        cost=0.07, periods=False
    )
    assert parsed(f"--setting {file} --model none") == policy.replace(decay=NoDecay(floor=0.5))
    assert parsed(f"--setting {file} --versions none") == policy.replace(versions=None)


def test_the_output_says_each_rows_rule_and_whether_it_is_outdated():
    run = rerank("--cost 50% --versions page --rule type=faq:none --format jsonl")
    rows = [json.loads(line) for line in run.stdout.splitlines()]
    assert [(row["id"], row["factor"], row["rule"], row["outdated"]) for row in rows] == [
        ("c1", 1, "type=faq", False),
        ("b1", 0.5, "", False),
        ("b2", 0.5, "", False),
        ("a1", pytest.approx(1 / 1097), "", True),
    ]
    assert "years, outdated" in rerank("--model none --versions page").stdout


def test_top_counts_documents_with_one_hit_of_each():
    run = rerank("--model none --one-per-document --top 3 --format jsonl")
    assert [json.loads(line)["id"] for line in run.stdout.splitlines()] == ["a1", "b1", "c1"]


def test_the_period_that_was_read_is_shown():
    run = rerank(
        "--model none --periods --versions page", HITS.replace("\nprices", "\nprices in 2023")
    )
    assert "'in 2023' is read as 2023-01-01 to 2023-12-31" in run.stderr
    assert "outdated" not in run.stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--versions pgae", "No row has 'pgae'. Fields found: query, id, doc_id, page"),
        ("--outdated until", "(see --outdated)"),
        ("--rule kind=faq:none", "No row has 'kind'"),
        ("--rule type=faq", "not a rule such as"),
        ("--rule type=faq:0.04", "a cost such as 4%"),
        ("--period-cost 20%", "without --periods"),
        ("--rule type=faq:3m", "3min or 3mo"),
        (f"--setting {__file__}", "not JSON"),
    ],
)
def test_a_wrong_policy_exits_2(options, words):
    run = rerank(f"--model none {options}")
    assert (run.exit_code, run.stdout) == (2, "")
    assert words in run.stderr


def test_a_rule_that_matches_nothing_is_reported_with_the_values_found():
    assert "Values found: guide, FAQ" in rerank("--model none --rule type=news:3d").stderr
