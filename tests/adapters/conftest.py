import tests.engines.conftest  # noqa: F401 (turns telemetry off)
