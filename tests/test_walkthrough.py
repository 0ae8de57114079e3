"""The walkthrough's steps, run in order on a synthetic help centre."""

import csv
import io
import os
import re
import subprocess
import sys
from datetime import date
from itertools import islice
from pathlib import Path

from freshness import Exponential, Policy
from freshness.reading import read
from freshness.tuning import advise, contenders, grading_queue, synthetic_example, write_qrels

TEXT = (Path(__file__).parents[1] / "docs/walkthrough.md").read_text("utf-8")


def help_centre():
    """Each query's hits, dated as if it had been asked today."""
    found = {}
    for row in csv.DictReader(io.StringIO(synthetic_example())):
        age = date.fromisoformat(row["query_time"]) - date.fromisoformat(row["updated_at"])
        hit = {"id": row["doc_id"], "title": row["title"], "score": float(row["score"])}
        hit |= {"updated_at": str(date.today() - age), "grade": int(row["relevance"])}
        found.setdefault(row["query"], []).append(hit)
    return found


def grade_a_few(found):
    """As on the page: only the hits that its queue asks about, and for only some queries."""
    results = read(Path("results.jsonl")).results
    grades = {}
    for query, rows in islice(grading_queue(results, contenders(advise(results))), 40):
        grades[query] = {hit["id"]: hit["grade"] for hit in found[query] if hit["id"] in rows}
    assert sum(map(len, grades.values())) < len(results.ids) / 4
    Path("grades.qrels").write_text(write_qrels(grades))


def shell(code):
    script = f'freshness() {{ "$PYTHON" -m freshness "$@"; }}\n{code}'
    environment = os.environ | {"PYTHON": sys.executable}
    return subprocess.run(["sh", "-ec", script], env=environment, capture_output=True, text=True)


def test_from_logged_results_to_a_guard_in_ci(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = help_centre()
    names = {"queries": list(found), "search": lambda query, limit: found[query][:limit]}

    printed = []
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", TEXT, re.S):
        if language == "python":
            exec(code, names)
        else:
            if "grades.qrels" in code and not Path("grades.qrels").exists():
                grade_a_few(found)
            run = shell(code)
            assert run.returncode == 0, run.stderr
            printed.append(run.stdout)
    advice, verdict, _, _ = printed
    assert "no labels" in advice
    assert "Decay helps" in verdict
    assert "<svg" in Path("report.html").read_text("utf-8")

    right_first = 0
    for query, hits in found.items():
        exported = {"hits": hits, "query": query}
        exec(Path("rerank_hits.py").read_text(), exported)
        assert exported["hits"][:5] == names["fresh_search"](query)
        right_first += (exported["hits"][0]["grade"] > 0) - (hits[0]["grade"] > 0)
    assert right_first > 0

    Path("policy.json").write_text(Policy(Exponential("1d")).to_json())
    assert shell(code).returncode == 1
