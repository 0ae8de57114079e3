from pathlib import Path

from freshness.reading import ReadOptions, read
from freshness.results import DateField, Layout, Results

RESPONSES = Path(__file__).parent.parent / "responses"


def pasted(name, **options):
    source = (RESPONSES / name).read_bytes()
    return read(source, ReadOptions(**{"now": "2026-01-01"} | options)).results


def previewed(*rows, layout=None):
    """Results from pairs of a score and an age."""
    scores, ages = zip(*rows, strict=True)
    layout = layout or Layout(dates=(DateField("ts", "seconds"),))
    ids = [""] * len(rows)
    return Results(ids, ids, scores, ages, {"": range(len(rows))}, layout=layout)
