"""Text stays text: only a literal template can add markup."""

import ast
from pathlib import Path

from freshness import page
from freshness.markup import attributes, html, join


def test_values_are_escaped_and_markup_is_not():
    bold = html("<b>{text}</b>", text="<{x}>")
    assert html("<p>{a}{n:.1f}</p>", a=bold, n=0.25) == "<p><b>&lt;{x}&gt;</b>0.2</p>"
    assert join([bold, "<i>"], "&") == "<b>&lt;{x}&gt;</b>&amp;&lt;i&gt;"


def test_attributes():
    found = attributes(class_='a"b', disabled=True, hidden=False, aria_pressed=False, title=None)
    assert found == ' class="a&#34;b" disabled aria-pressed="false"'


def test_the_page_makes_markup_only_from_literal_templates():
    calls = [
        (path.name, node)
        for path in Path(page.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("html", "Markup")
    ]
    assert calls
    unsafe = [(n, call.lineno) for n, call in calls if not isinstance(call.args[0], ast.Constant)]
    assert unsafe == []
