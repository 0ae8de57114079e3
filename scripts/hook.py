"""The package's build hook: every wheel, and every editable install, gets a fresh site."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if code := subprocess.call([sys.executable, "-m", "scripts.site"], cwd=self.root):
            sys.exit(code)
