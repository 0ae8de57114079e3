"""Hundreds of random gestures, checked after each against a plain model of what was entered."""

import csv
import random
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from freshness import Exponential, rerank
from tests.browser.conftest import watched
from tests.browser.support import downloaded, paste_text, press, ready, type_in

ON_SCREEN = """async () => {
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return [...document.querySelectorAll("#results tbody tr")].map((row) => {
        const [title, age, score] = [...row.querySelectorAll("input")].map((one) => one.value);
        const evergreen = Boolean(row.querySelector("[aria-pressed=true]"));
        return [{ title, age, score, evergreen }, Number(row.dataset.adjusted)];
    });
}"""


@dataclass
class Visit:
    """What one opened link holds. An input is its text, and its rows as they should now be."""

    half_life: str
    inputs: list
    past: list = field(default_factory=list)
    future: list = field(default_factory=list)

    def now(self):
        return deepcopy((self.half_life, self.inputs))

    def step(self):
        self.past.append(self.now())
        self.future.clear()

    def travel(self, source, other):
        if source:
            other.append(self.now())
            self.half_life, self.inputs = source.pop()


class User:
    def __init__(self, page, url, seed):
        self.page, self.url, self.rng = page, url, random.Random(seed)
        self.serial = count(1)  # so that no value is ever entered twice
        self.entries, self.place = [], -1  # the tab's history: a visit for each entry
        self.open_link()

    @property
    def visit(self):
        return self.entries[self.place]

    def push(self, visit):
        self.place += 1
        self.entries[self.place :] = [visit]

    def value(self, column):
        n = next(self.serial)
        values = {
            "title": f"T{n}",
            "age": f"{n * 37 % 997 + 1}d",
            "score": f"0.{n * 7919 % 999:03}",
        }
        return values[column] + ("1" if column == "score" else "")

    def new_input(self):
        columns = ("title", "age", "score")
        rows = [{c: self.value(c) for c in columns} for _ in range(self.rng.randint(2, 5))]
        lines = [",".join(columns), *(",".join(row.values()) for row in rows)]
        return {"text": "\n".join(lines), "rows": [row | {"evergreen": False} for row in rows]}

    def choose_input(self, filled=True):
        inputs = self.visit.inputs
        place = self.rng.choice([n for n, one in enumerate(inputs) if one["text"] or not filled])
        if len(inputs) > 1:
            self.page.locator("#inputs [data-action=select_input]").nth(place).click()
        expect(self.page.locator("#paste")).to_have_value(inputs[place]["text"])
        return inputs[place]

    def choose_row(self):
        rows = self.choose_input()["rows"]
        row = self.rng.choice(rows)
        label = self.page.get_by_label(f"Title of {row['title']}", exact=True)
        return rows, row, self.page.locator("#results tbody tr").filter(has=label)

    def edit(self):
        _, row, line = self.choose_row()
        place, column = self.rng.choice(list(enumerate(("title", "age", "score"))))
        self.visit.step()
        row[column] = self.value(column)
        line.locator("input").nth(place).click()
        self.page.keyboard.type(row[column])
        self.page.keyboard.press("Enter") if self.rng.random() < 0.5 else self.page.click("h1")

    def think_better_of_it(self):
        self.choose_row()[2].locator("input").last.click()
        self.page.keyboard.type("oops\n")
        self.page.keyboard.press("Control+z")
        self.page.keyboard.press("Control+Shift+z")
        self.page.keyboard.press("Escape")
        self.visit.future.clear()
        self.page.keyboard.press("Control+z")  # which brings the mistake back
        self.page.keyboard.press("Control+z")
        self.set_half_life()  # so that neither step is left to redo

    def mark(self):
        _, row, line = self.choose_row()
        self.visit.step()
        row["evergreen"] = not row["evergreen"]
        line.get_by_label("Evergreen").click()

    def remove(self):
        rows, row, line = self.choose_row()
        if len(rows) > 1:
            self.visit.step()
            rows.remove(row)
            line.get_by_label("Remove").click()

    def add_row(self):
        rows = self.choose_input()["rows"]
        if all(row["title"] != "New document" for row in rows):
            self.visit.step()
            rows.append({"title": "New document", "age": "30d", "score": "0.8", "evergreen": False})
            press(self.page, "Add row")

    def paste(self):
        one = self.choose_input(filled=False)
        self.visit.step()
        one.update(self.new_input())
        paste_text(self.page, one["text"])

    def type_a_line(self):
        one, row = self.choose_input(), self.new_input()["rows"][0]
        self.visit.step()
        head, _, rest = one["text"].partition("\n")
        line = f"\n{row['title']},{row['age']},{row['score']}"
        one["text"] = f"{head}{line}\n{rest}"
        one["rows"].append(row)
        self.page.click("#paste")
        self.page.keyboard.press("Control+Home")
        self.page.keyboard.press("End")
        self.page.keyboard.type(line)

    def add_query(self):
        if all(one["text"] for one in self.visit.inputs) and len(self.visit.inputs) < 4:
            self.visit.step()
            self.visit.inputs.append({"text": "", "rows": []})
            press(self.page, "Add another query")
            self.visit.step()
            self.visit.inputs[-1] = self.new_input()
            paste_text(self.page, self.visit.inputs[-1]["text"])

    def set_half_life(self):
        self.visit.step()
        self.visit.half_life = self.value("age")
        type_in(self.page.locator("#half-life"), self.visit.half_life)

    def undo(self):
        self.visit.travel(self.visit.past, self.visit.future)
        self.page.keyboard.press("Control+z")

    def redo(self):
        self.visit.travel(self.visit.future, self.visit.past)
        self.page.keyboard.press("Control+Shift+z")

    def open_link(self):
        one, half_life = self.new_input(), self.value("age")
        past = [*self.visit.past, self.visit.now()] if self.entries else []
        self.page.goto(f"{self.url}#half_life={half_life}&documents={quote(one['text'])}")
        if self.entries:
            expect(self.page.locator("#toast")).to_contain_text("replaced your results")
        self.push(Visit(half_life, [one], past))
        ready(self.page)

    def back(self):
        if self.place:
            self.place -= 1
            self.page.go_back()

    def forward(self):
        if self.place + 1 < len(self.entries):
            self.place += 1
            self.page.go_forward()

    def look_at_export(self):
        press(self.page, "Export")
        expect(self.page.locator("#code")).to_be_visible()
        self.page.go_back()
        del self.entries[self.place + 1 :]

    def reload(self):
        self.page.reload()
        ready(self.page)
        for visit in self.entries:
            visit.past, visit.future = [], []

    def check_screen(self):
        expect(self.page.locator("#half-life")).to_have_value(self.visit.half_life)
        expect(self.page.locator("#results")).to_be_visible()
        rows, adjusted = zip(*self.page.evaluate(ON_SCREEN), strict=True)
        decay = Exponential(self.visit.half_life)
        ranking = rerank(rows, decay, age="age", evergreen="evergreen")
        assert ranking.items == list(rows)
        assert [hit.adjusted for hit in ranking] == pytest.approx(adjusted, rel=1e-12, abs=0)
        assert by_title(rows) in [by_title(one["rows"]) for one in self.visit.inputs]

    def check_everything(self):
        saved = csv.DictReader(downloaded(self.page, "Download CSV").splitlines())
        rows = [row for one in self.visit.inputs for row in one["rows"]]
        assert sorted(
            (r["title"], float(r["score"]), float(r["age_days"])) for r in saved
        ) == sorted((row["title"], float(row["score"]), float(row["age"][:-1])) for row in rows)


def by_title(rows):
    return {row["title"]: (row["age"], float(row["score"]), row["evergreen"]) for row in rows}


GESTURES = {
    **dict.fromkeys(["edit", "undo"], 8),
    **dict.fromkeys(["redo", "back", "remove", "mark"], 4),
    **dict.fromkeys(["paste", "add_query", "add_row", "set_half_life", "forward"], 2),
    **dict.fromkeys(["type_a_line", "think_better_of_it", "open_link", "look_at_export"], 1.5),
}


def test_no_run_of_gestures_loses_an_entry_or_shows_a_wrong_ranking(tab, url):
    page, faults = watched(tab.context)
    user, done = User(page, url, seed=0), []
    for step in range(1, 301):
        [gesture] = user.rng.choices(list(GESTURES), list(GESTURES.values()))
        done.append("reload" if step % 70 == 0 else gesture)
        try:
            getattr(user, done[-1])()
            user.check_screen()
            if step % 10 == 0:
                user.check_everything()
        except Exception as error:
            error.add_note(f"Step {step}, after {', '.join(done[-12:])}")
            raise
    assert faults == []
