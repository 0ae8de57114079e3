import random
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

ROWS = "#results tbody tr"
EXAMPLE = {"3": 0.7061, "2": 0.1221, "1": 0.001777}


def ready(page):
    expect(page.locator("html")).to_have_attribute("data-state", "ready", timeout=60_000)
    return page


def shown(page):
    """Each row's id and adjusted score, in the new order, once the next frame has been drawn."""
    pairs = page.locator("html").evaluate(f"""async (root) => {{
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        const rows = [...root.querySelectorAll("{ROWS}")];
        return rows.map((row) => [row.dataset.id, row.dataset.adjusted]);
    }}""")
    return {id: float(adjusted) for id, adjusted in pairs}


def assert_shows(page, expected):
    expect(page.locator(ROWS)).to_have_count(len(expected))
    expect(page.locator(ROWS).first).to_have_attribute("data-id", next(iter(expected)))
    found = shown(page)
    assert list(found) == list(expected)
    assert found == pytest.approx(expected, rel=1e-3)


def row(page, id):
    return page.locator(f'{ROWS}[data-id="{id}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def type_in(field, text):
    """Click a field, and type over what it holds, key by key."""
    field.click()
    field.page.keyboard.press("Control+a")
    field.page.keyboard.type(text)


def paste_text(page, text):
    """Paste over what the box holds."""
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.click("#paste")
    page.keyboard.press("Control+a")
    page.keyboard.press("Control+v")
    expect(page.locator("#paste")).to_have_value(text)


def cell(page, id, column):
    return row(page, id).get_by_label(f"{column} of")


def answer(page, value):
    page.locator(f'#question button[value="{value}"]').click()


def unfold(page, id):
    if page.locator(f"#{id}").get_attribute("open") is None:
        page.click(f"#{id} > summary")


def set_option(page, name, value):
    unfold(page, "how")
    enter(page.locator(f"#read-{name}"), value)


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_text("utf-8-sig")


def link_with_documents(page):
    press(page, "Share")
    page.get_by_label("Include my documents").check()
    expect(page.locator("#link")).to_contain_text("documents=")
    return page.text_content("#link")


def choose_file(page, name, content, field="#file"):
    content = content.encode() if isinstance(content, str) else content
    page.set_input_files(field, {"name": name, "mimeType": "text/plain", "buffer": content})


def drop(page, name, text):
    page.evaluate(
        """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            const options = { dataTransfer, bubbles: true, cancelable: true };
            document.querySelector("h1").dispatchEvent(new DragEvent("drop", options));
        }""",
        [name, text],
    )


def search_log(queries, depth, seed=0):
    """Synthetic hits as dicts, and as CSV."""
    rng, asked = random.Random(seed), date(2026, 8, 22)
    hits = [
        {
            "query_id": f"q{query}",
            "doc_id": f"d{query}-{n}",
            "title": f"Page {n}",
            "score": round(rng.uniform(0.3, 0.9), 4),
            "timestamp": str(asked - timedelta(rng.randrange(9000))),
            "query_time": str(asked),
        }
        for query in range(queries)
        for n in range(depth)
    ]
    lines = [hits[0].keys(), *(map(str, hit.values()) for hit in hits)]
    return hits, "".join(",".join(line) + "\n" for line in lines)
