"""Power, and a policy's rules, chosen from the user's own fields."""

import json

import pytest
from playwright.sync_api import expect

from freshness import Exponential, NoDecay, Policy, Power
from freshness.page.example import EXAMPLE_POLICY, example_with_rules
from freshness.reading import read
from tests.browser.support import (
    assert_shows,
    choose_file,
    downloaded,
    enter,
    link_with_documents,
    paste_text,
    press,
    ready,
    row,
    shown,
    type_in,
    unfold,
)

RESULTS = read(example_with_rules()).results
PRICE, KEYS, DATED = RESULTS.queries


def expected(query, setting, **options):
    return {RESULTS.ids[hit.item]: hit.adjusted for hit in RESULTS.rank(query, setting, **options)}


def test_the_gentle_start_is_power_with_its_own_slider_strip_and_axis(page):
    page.select_option("#preset", index=1)
    expect(page.locator("#preset option:checked")).to_contain_text("Not sure: gentle")
    expect(page.locator("#cost")).to_have_value("2%")
    assert shown(page)["3"] == pytest.approx(0.83 * 0.98**3.90689)
    expect(page.locator("#curve")).to_contain_text("log scale")
    expect(page.locator("#winners")).to_contain_text("Who comes first, by cost")
    page.locator("#slider").press("Home")
    expect(page.locator("#cost")).to_have_value("0.1%")
    assert list(shown(page)) == ["1", "2", "3"]
    page.locator("#strip button").last.click()
    assert next(iter(shown(page))) == "3"


def test_rules_are_out_of_sight_until_the_results_have_a_use_for_them(page):
    expect(page.locator("#policy")).to_have_count(0)
    paste_text(page, "id,title,score,age,text\nA,One,0.9,3,Some words\nB,Two,0.8,0,Other words")
    assert list(shown(page)) == ["A", "B"]
    expect(page.locator("#policy")).to_have_count(0)
    paste_text(page, example_with_rules())
    expect(page.locator("#policy summary")).to_contain_text("by type, versions, outdated, periods")
    expect(page.locator("#add-rule")).to_be_hidden()


def test_a_policy_is_built_from_the_fields_and_values(page):
    paste_text(page, example_with_rules())
    unfold(page, "policy")
    page.select_option("#add-rule", label="news")
    page.select_option("#rule-1-model", "exponential")
    type_in(page.locator("#rule-1-half-life"), "3d")
    page.select_option("#add-rule", label="policy")
    page.locator(".rule").last.get_by_role("button", name="release", exact=True).click()
    page.select_option("#versions", "page")
    page.select_option("#outdated", "superseded_by")
    rules = {"doc_type=news": Exponential("3d"), "doc_type=policy,release": NoDecay()}
    policy = Policy(Exponential(60), rules, versions="page", outdated="superseded_by")
    assert_shows(page, expected(PRICE, policy))
    expect(row(page, "sale")).to_contain_text("news: exponential, half-life 3 days")
    expect(row(page, "pricing-v1")).to_contain_text("Outdated by Pricing")
    expect(row(page, "starter")).to_contain_text("superseded_by pricing-v3")
    expect(page.locator("#chart .legend")).to_contain_text("news")
    expect(page.locator("#curve path.rule-0, #curve path.rule-1")).to_have_count(2)
    unfold(page, "more")
    assert Policy.from_json(downloaded(page, "Download setting")) == policy
    press(page, "Remove rule doc_type=news")
    assert_shows(page, expected(PRICE, policy.replace(rules=policy.rules[1:])))


def test_a_row_explains_its_rule_and_what_outdated_it(page):
    press(page, "Try an example with rules")
    inspector = page.locator("#inspector")
    row(page, "sale").get_by_label("Explain").click()
    expect(inspector).to_contain_text("It matches doc_type=news")
    expect(inspector).to_contain_text("0.5 ^ (50 / 14)")
    row(page, "pricing-v2").get_by_label("Explain").click()
    expect(inspector).to_contain_text("Outdated by Pricing, a newer hit with the same page")


def test_the_period_is_shown_and_can_be_changed_or_switched_off(page):
    press(page, "Try an example with rules")
    page.select_option("#query", label=DATED)
    expect(page.locator("#period-note")).to_contain_text("2023-05-01 to 2023-05-31")
    assert next(iter(shown(page))) == "notes-2023-05"
    row(page, "notes-2023-05").get_by_label("Explain").click()
    expect(page.locator("#inspector")).to_contain_text("It is inside it")
    enter(page.locator("#period"), "whenever")
    expect(page.locator("#period-note")).to_contain_text("is not a period")
    enter(page.locator("#period"), "May 2024")
    assert_shows(page, expected(DATED, EXAMPLE_POLICY, period="May 2024"))
    press(page, "Switch off")
    assert_shows(page, expected(DATED, EXAMPLE_POLICY, period=False))
    press(page, "Switch on")
    assert_shows(page, expected(DATED, EXAMPLE_POLICY))


def test_a_setting_file_is_loaded_and_one_that_is_wrong_is_refused(page):
    paste_text(page, example_with_rules())
    policy = Policy(Power(0.04), {"doc_type=blog": NoDecay()}, versions="page", outdated="gone")
    choose_file(page, "setting.json", policy.to_json())
    expect(page.locator("#cost")).to_have_value("4%")
    assert_shows(page, expected(PRICE, policy))
    expect(page.locator("#notices")).to_contain_text("'doc_type=blog' matches no row")
    expect(page.locator("#notices")).to_contain_text("No row has 'gone'")
    choose_file(page, "wrong.json", json.dumps({"model": "cubic"}), "#setting-file")
    expect(page.locator("#toast")).to_contain_text("wrong.json was not loaded")
    assert_shows(page, expected(PRICE, policy))


def test_a_link_and_a_reload_carry_the_whole_policy(page, tab):
    press(page, "Try an example with rules")
    press(page, "Pin this setting")
    page.select_option("#query", label=DATED)
    enter(page.locator("#period"), "May 2024")
    tab.goto(link_with_documents(page))
    ready(tab).select_option("#query", label=PRICE)
    assert_shows(tab, expected(PRICE, EXAMPLE_POLICY))
    tab.select_option("#versions", "")
    tab.reload()
    ready(tab).select_option("#query", label=DATED)
    press(tab, "Back to the pinned setting")
    assert_shows(tab, expected(DATED, EXAMPLE_POLICY, period="May 2024"))
    tab.select_option("#query", label=KEYS)
    assert_shows(tab, expected(KEYS, EXAMPLE_POLICY))


def test_the_curve_names_its_lines_points_and_marker(page):
    row(page, 1).get_by_label("Evergreen").click()
    legend = ["Exponential", "Linear", "Step", "Gaussian", "Evergreen"]
    expect(page.locator("#chart .legend span")).to_have_text(legend)
    expect(page.locator("#curve circle.evergreen")).to_have_attribute("data-row", "0")
    unfold(page, "more")
    type_in(page.locator("#grace"), "2w")
    expect(page.locator("#curve .mark")).to_have_text("Half-life 60 days, after 14 days of grace")


def test_rules_left_over_from_other_results_go_with_one_click(page):
    press(page, "Try an example with rules")
    press(page, "Clear")
    press(page, "Remove all rules")
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator("#policy")).to_have_count(0)
    expect(page.locator("#cost")).to_have_value("2%")
