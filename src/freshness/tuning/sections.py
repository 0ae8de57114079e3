"""The parts of a finding as HTML, which the page and the report both show."""

from markupsafe import Markup

from freshness.markup import NOTHING, html, join
from freshness.results import Results
from freshness.tuning.breakdown import Breakdown, Group
from freshness.tuning.report import Figure, Report
from freshness.tuning.versions import VersionsGuess
from freshness.values.durations import rounded, to_words

MOST_GROUPS = 30


def figures_list(report: Report) -> Markup:
    tiles = join(_figure(report, figure) for figure in report.figures)
    return html('<dl class="figures">{tiles}</dl>', tiles=tiles)


def _figure(report: Report, figure: Figure) -> Markup:
    details = [report.metric]
    if figure.stale is not None and figure.stale_at_1 is not None:
        stale = {"Stale@1": figure.stale_at_1, report.stale_metric: figure.stale}
        details += [f"{name} {share:.0%}" for name, share in stale.items()]
    return html(
        "<div><dt>{label}</dt><dd>{value:.3f}{details}</dd></div>",
        label=figure.label,
        value=figure.value,
        details=join(html("<small>{detail}</small>", detail=detail) for detail in details),
    )


def breakdown_table(breakdown: Breakdown) -> Markup:
    shown = breakdown.groups[:MOST_GROUPS]
    shown += [group for group in breakdown.groups[MOST_GROUPS:] if group.hurt][:MOST_GROUPS]
    hint = "Under each change is its 99% interval."
    if breakdown.by_answer:
        hint += " A query counts under the values of its relevant hits."
    if hidden := len(breakdown.groups) - len(shown):
        hint += f" {hidden:,} smaller groups are not shown."
    return html(
        '<table class="groups"><thead><tr><th scope="col">{field}</th><th scope="col">Queries</th>'
        '<th scope="col">No decay</th><th scope="col">Tuned</th><th scope="col">Change</th></tr>'
        '</thead><tbody>{rows}</tbody></table><p class="hint">{hint}</p>',
        field=breakdown.field,
        rows=join(map(_group_row, shown)),
        hint=hint,
    )


def _group_row(group: Group) -> Markup:
    return html(
        '<tr><th scope="row">{value} {badge}</th><td>{queries:,}</td><td>{before:.3f}</td>'
        "<td>{after:.3f}</td><td>{change:+.3f}<small>{low:+.2f} to {high:+.2f}</small></td></tr>",
        value=group.value[:80],
        badge=html('<span class="badge warn">Hurt</span>') if group.hurt else NOTHING,
        queries=group.queries,
        before=group.before,
        after=group.after,
        change=group.after - group.before,
        low=group.interval[0],
        high=group.interval[1],
    )


def example_pair(results: Results, guess: VersionsGuess) -> list[str]:
    """The newer hit and the older one, in words."""

    def described(which: str, row: int) -> str:
        age = to_words(rounded(max(results.ages[row] or 0, 0), 2))
        return f"{which}: {(results.titles[row] or results.ids[row])[:120]} ({age} old)"

    return [described("Newer", guess.newer), described("Older", guess.older)]


def wording(results: Results, query: str) -> str:
    """What to call a query, on one line."""
    return " ".join((results.query_texts.get(query) or query or "Unnamed query").split())
