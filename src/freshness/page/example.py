"""A small synthetic help centre that shows what a policy's rules do."""

from freshness.decay import Exponential, NoDecay, Power
from freshness.policy import Policy

EXAMPLE_POLICY = Policy(
    Power(0.02),
    rules={"doc_type=news": Exponential("14d"), "doc_type=policy": NoDecay()},
    versions="page",
    outdated="superseded_by",
    periods=True,
)

_ASKED = "2026-01-31"
# Each document's title, type, page, date, and what superseded it.
_DOCUMENTS = {
    "pricing-v1": "Pricing (2023 edition),guide,pricing,2023-04-03,",
    "pricing-v2": "Pricing (2024 edition),guide,pricing,2024-09-16,",
    "pricing-v3": "Pricing,guide,pricing,2025-11-10,",
    "refunds": "Refund policy,policy,refunds,2021-06-01,",
    "sale": "Winter sale on the Team plan,news,sale,2025-12-12,",
    "starter": "The Starter plan,guide,starter,2024-02-20,pricing-v3",
    "keys-v1": "API keys (2022 edition),guide,api-keys,2022-08-09,",
    "keys-v2": "API keys,guide,api-keys,2025-05-27,",
    "security": "Security policy,policy,security,2020-10-14,",
    "outage": "Key service outage,news,outage,2026-01-29,",
    "notes-2023-05": "Release notes: webhooks and audit logs,release,notes-2023-05,2023-05-18,",
    "notes-2024-05": "Release notes: single sign-on,release,notes-2024-05,2024-05-21,",
    "notes-2026-01": "Release notes: faster exports,release,notes-2026-01,2026-01-20,",
}
_SEARCHES = {
    "what does the Team plan cost": {
        "pricing-v1": 0.91,
        "pricing-v2": 0.89,
        "sale": 0.88,
        "pricing-v3": 0.86,
        "starter": 0.82,
        "refunds": 0.64,
    },
    "how do I rotate an API key": {
        "keys-v1": 0.9,
        "keys-v2": 0.87,
        "security": 0.69,
        "outage": 0.62,
    },
    "what shipped in May 2023": {
        "notes-2026-01": 0.84,
        "notes-2024-05": 0.83,
        "notes-2023-05": 0.79,
        "pricing-v1": 0.55,
    },
}


def example_with_rules() -> str:
    """CSV text."""
    lines = [
        f"{query},{name},{_DOCUMENTS[name]},{score},{_ASKED}\n"
        for query, hits in _SEARCHES.items()
        for name, score in hits.items()
    ]
    return "query,id,title,doc_type,page,updated,superseded_by,score,query_time\n" + "".join(lines)
