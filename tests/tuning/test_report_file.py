from dataclasses import replace
from html.parser import HTMLParser

import pytest

from freshness import Policy
from freshness.tuning import html_report, results_from, tune
from tests.tuning.support import manual

HOSTILE = '<img src=x onerror="alert(1)">\ud800'


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], {}
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        if self.tags:
            self.texts[self.tags[-1]] = self.texts.get(self.tags[-1], "") + text


@pytest.mark.parametrize("labelled", [False, True])
def test_the_report_stands_alone_and_keeps_text_as_text(labelled):
    hits, qrels = manual()
    hits = {query: [hit | {"intent": HOSTILE} for hit in own] for query, own in hits.items()}
    results = results_from(hits, age="age", query_texts=dict.fromkeys(hits, HOSTILE))
    results = replace(results, titles=[HOSTILE + name for name in results.ids])
    found = tune(results, qrels=qrels if labelled else None, by="intent")
    page = Parsed(html_report(found, results).encode().decode())

    assert page.texts["h1"].strip() == found.headline
    assert Policy.from_json(page.texts["pre"]).simplest == found.setting
    assert ("id", "trend-plot") in page.attributes
    assert (("id", "metric-plot") in page.attributes) == labelled
    assert HOSTILE[:-1] in "".join(page.texts.values())
    assert not {"img", "script", "link"} & set(page.tags)
    assert not {"src", "href"} & dict(page.attributes).keys()
