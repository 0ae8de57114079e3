"""Advice and verdicts on the page. It is imported only once there is one to show."""

from markupsafe import Markup

from freshness.decay import GENTLE, NoDecay
from freshness.errors import quoted
from freshness.markup import NOTHING, attributes, bullets, html, join
from freshness.page import tuner
from freshness.page.state import State
from freshness.page.views.controls import button, select_field, stale_badge
from freshness.page.views.wording import counted, query_name
from freshness.policy import Policy, Setting
from freshness.tuning import Advice, Change, Report
from freshness.tuning.breakdown import fields_with_few_values
from freshness.tuning.plots import metric_plot, trend_plot
from freshness.tuning.sections import breakdown_table, example_pair, figures_list
from freshness.tuning.versions import VersionsGuess

MOST_LISTED = 5


def cards(state: State, found: Report | Advice) -> Markup:
    if isinstance(found, Advice):
        parts = {
            "finding": _verdict(state, found, _gentle_start(found)) + bullets(found.notes),
            "confirm": _versions(state, found),
            "evidence": trend_plot(found.trend),
        }
    else:
        queries = counted(len(found.changes), "query", "queries")
        tried = f"{found.settings_tried:,} settings tried on {queries}"
        verdict = _verdict(state, found, html('<span class="hint">{tried}</span>', tried=tried))
        parts = {
            "finding": verdict + figures_list(found) + bullets(found.notes),
            "curves": metric_plot(found),
            "breakdown": _breakdowns(state, found),
            "changes": _changes(state, found),
            "evidence": _advice_beside(found.advice),
        }
    return join(
        html('<div id="tune-{name}" class="card stack">{part}</div>', name=name, part=part)
        for name, part in parts.items()
        if part
    )


def offer_line(state: State, found: Report | Advice) -> Markup:
    if guess := _versions_to_confirm(state, found):
        text = f"The field {quoted(guess.field)} looks like one page in several versions."
        action = button("show", "Check it in Tune", "tune")
    elif found.verdict == "too-few":
        return NOTHING
    else:
        text = _gist(found)
        action = _apply(state, found, _short_label(found.setting), id="take-offer")
    return html('<p class="offer"><span>{text}</span>{action}</p>', text=text, action=action)


def _versions_to_confirm(state: State, found: Report | Advice) -> VersionsGuess | None:
    """Labels confirm a field by themselves, and a curve that one click applies comes first."""
    if isinstance(found, Report):
        return None
    curve_on_offer = found.trend.favours_young and found.setting != state.policy.simplest
    return None if curve_on_offer else found.versions


def _short_label(setting: Setting) -> str:
    policy = Policy.of(setting)
    parts = [str(policy.decay)] if policy.decay.own else []
    if policy.versions:
        parts.append("newest versions")
    if policy.periods:
        parts.append("periods")
    return f"Use {' + '.join(parts) or 'just your rules'}"


def _gist(found: Report | Advice) -> str:
    if isinstance(found, Report):
        if found.verdict == "decay":
            gain = found.held_out - found.baseline
            return f"On your labels, tuning raises {found.metric} by {gain:.3f}."
        if found.verdict == "no-decay":
            return "On your labels, decay does not help."
        return "Your labels prove nothing yet. This is the best guess so far."
    if found.verdict == "no-sign":
        return "These results show no sign that age matters."
    signs = {
        "the better matches are the younger ones": found.trend.favours_young,
        "some queries name a time": found.policy.periods and found.periods.queries,
    }
    if seen := [sign for sign, holds in signs.items() if holds]:
        return f"Unproven, but here {', and '.join(seen)}."
    return "Beyond your rules, these results show no sign that age matters."


def _apply(state: State, found: Report | Advice, label: str, **more: object) -> Markup:
    in_use = found.setting == state.policy.simplest
    if in_use:
        label = "In use"
    elif isinstance(found.setting, NoDecay):
        label = "Turn decay off"
    outdated = tuner.finding(state) is None
    return button("apply", label, title=str(found.setting), disabled=in_use or outdated, **more)


def _verdict(state: State, found: Report | Advice, beside: Markup) -> Markup:
    style = "primary" if found.proven or found.verdict == "advice" else None
    return html(
        '<p id="verdict" class="verdict" data-verdict="{verdict}" role="status"{busy}>{stale}'
        '{headline}</p><div class="bar">{apply}{save}{beside}</div>',
        verdict=found.verdict,
        busy=attributes(aria_busy=state.jobs.next is not None),
        stale=stale_badge(state),
        headline=found.headline,
        apply=_apply(state, found, "Apply this setting", id="apply", class_=style),
        save=button("save_report", "Download report", disabled=tuner.finding(state) is None),
        beside=beside,
    )


def _gentle_start(advice: Advice) -> Markup:
    if advice.trend.favours_young:
        return NOTHING
    return button("start_gently", f"Start gently: {GENTLE.axis.words(GENTLE.cost)}")


def _versions(state: State, advice: Advice) -> Markup:
    if not (guess := advice.versions):
        return NOTHING
    return html(
        "<h2>Are these two versions of one page?</h2><p>Both have {value} in the field "
        '<code>{field}</code>.</p>{pair}<div class="bar">{confirm}{deny}</div>',
        value=quoted(guess.value),
        field=guess.field,
        pair=bullets(example_pair(state.results, guess)),
        confirm=button("apply", "Yes: let the newest version win", guess.field, class_="primary"),
        deny=button("tune.not_versions", "No, they are different pages", guess.field),
    )


def _advice_beside(advice: Advice) -> Markup:
    return html(
        "<details><summary>Advice without labels: {setting}</summary>{reasons}{plot}</details>",
        setting=str(advice.setting),
        reasons=bullets(advice.reasons),
        plot=trend_plot(advice.trend),
    )


def _breakdowns(state: State, report: Report) -> Markup:
    reads = [piece.read for piece in state.collection.pieces]
    fields = state.memo("fields to group by", reads, lambda: fields_with_few_values(state.results))
    if not fields and not report.breakdowns:
        return NOTHING
    choices = {"": "Automatic"} | {field: field for field in fields}
    hint = "Automatic shows a field only if one of its groups is hurt."
    return html(
        '<h2>By kind of query</h2><div class="fields">{choice}</div>{tables}',
        choice=select_field("tune.by", "Break down by", choices, state.option("tune.by"), hint),
        tables=join(map(breakdown_table, report.breakdowns)),
    )


def _changes(state: State, report: Report) -> Markup:
    if not report.wins and not report.losses:
        return NOTHING
    return html(
        '<h2>{wins}, {ties}, {losses}</h2><p class="hint">With {best}, against no decay. Choose a '
        'query to open it in Compare under that setting.</p><div class="columns">{helped}{hurt}'
        "</div>",
        wins=counted(report.wins, "win"),
        ties=counted(report.ties, "tie"),
        losses=counted(report.losses, "loss", "losses"),
        best=str(report.best),
        helped=_queries(state, "Helped most", report.helped),
        hurt=_queries(state, "Hurt most", report.hurt),
    )


def _queries(state: State, heading: str, changes: list[Change]) -> Markup:
    places = {name: place for place, name in enumerate(state.results.queries)}
    items = join(
        html(
            "<li>{link}<span>{before:.2f} → {after:.2f}</span></li>",
            link=button("inspect", query_name(state, query), places[query], class_="link"),
            before=before,
            after=after,
        )
        for query, before, after in changes[:MOST_LISTED]
    )
    return html(
        '<div><h3>{heading}</h3><ul class="changes">{items}</ul></div>',
        heading=heading,
        items=items or html("<li>None</li>"),
    )
