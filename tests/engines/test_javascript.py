"""Where the JavaScript export cannot read a value as the library does, it says so."""

import json
from contextlib import closing

import pytest

from freshness import Exponential, FreshnessError, NoDecay, Policy
from freshness.export import ExportOptions, export
from freshness.reading import read
from tests.engines.node import Node


def exported(hits, setting):
    results = read(json.dumps(hits)).results
    return export("javascript", setting, ExportOptions(now="2026-01-01"), results).text


def test_flattened_hits_rank_and_a_date_with_no_separators_throws():
    hits = [
        {"score": 0.9, "meta.updated": "2025-11-02"},
        {"score": 0.8, "meta.updated": "2026-01-01"},
    ]
    text = exported(hits, Exponential(60))
    with closing(Node()) as node:
        assert node.rerank(text, hits) == [(1, 0.8), (0, 0.45)]
        with pytest.raises(RuntimeError, match="neither an ISO date nor an epoch"):
            node.rerank(text, [{"score": 0.9, "meta.updated": "20200101090000"}])


def test_tags_that_were_pasted_as_text_are_refused():
    hits = [{"score": 0.9, "updated": "2025-11-02", "tags": "['faq', 'x']"}]
    with pytest.raises(FreshnessError, match="holds them as text"):
        exported(hits, Policy(Exponential(60), {"tags=faq": NoDecay()}))
