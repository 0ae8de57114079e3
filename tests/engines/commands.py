"""A paste taken through the commands, as a user takes it."""

import json

from click.testing import CliRunner

from freshness import Policy
from freshness.cli import main
from tests.engines.cases import QUERY


def freshness(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def refusal(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def run(text, **variables):
    """The hits that an exported text leaves."""
    variables |= {"query": "pricing", "query_vector": QUERY}
    exec(text, variables)
    return variables["hits"]


class Paste:
    def __init__(self, folder, text, setting, *reading):
        paste, saved = folder / "paste.txt", folder / "setting.json"
        paste.write_text(text)
        saved.write_text(Policy.of(setting).to_json())
        self.setting = ["--setting", str(saved), "--now", "20260101"]
        self.arguments = [str(paste), *self.setting, *reading]

    def preview(self):
        """The hits' titles, in their new order."""
        rows = json.loads(freshness("rerank", *self.arguments, "--format", "json"))["results"]
        return [row["title"] for row in rows]

    def export(self, target, *options):
        return freshness("export", target, *self.arguments, *options)

    def export_without_file(self, target):
        return freshness("export", target, *self.setting)
