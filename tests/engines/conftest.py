"""No client or framework under test may report home. They read these as they are imported."""

import os

os.environ.update(
    ANONYMIZED_TELEMETRY="False",  # Chroma
    HAYSTACK_TELEMETRY_ENABLED="False",
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    LANGCHAIN_TRACING_V2="false",
)
