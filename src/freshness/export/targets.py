"""The targets, and `export`, which writes a setting for one of them."""

import re
import shlex
from collections.abc import Collection
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.export.frameworks import HAYSTACK, LANGCHAIN, LLAMAINDEX
from freshness.export.javascript import JAVASCRIPT
from freshness.export.library import PYTHON, reranked
from freshness.export.milvus import MILVUS
from freshness.export.opensearch import ELASTICSEARCH, OPENSEARCH
from freshness.export.paste import Paste
from freshness.export.pgvector import PGVECTOR
from freshness.export.pipeline import ExportOptions
from freshness.export.plan import Plan, make_plan
from freshness.export.qdrant import QDRANT
from freshness.export.snippet import Inexact, Snippet, Target
from freshness.export.stores import CODE, METADATA, POSTGRES, Store
from freshness.policy import Policy, Setting
from freshness.results import Results
from freshness.values.dates import to_iso

TARGETS: dict[str, Target] = {
    "python": PYTHON,
    "javascript": JAVASCRIPT,
    "qdrant": QDRANT,
    "opensearch": OPENSEARCH,
    "elasticsearch": ELASTICSEARCH,
    "pgvector": PGVECTOR,
    "milvus": MILVUS,
    "langchain": LANGCHAIN,
    "llamaindex": LLAMAINDEX,
    "haystack": HAYSTACK,
}
# What the user can change in a preview that is no part of their hits or their setting.
CHANGES = {
    "now": "The preview's pinned reference time: the export reads the clock, so hits will age.",
    "age": "Ages edited by hand: the export reads what your search returns.",
    "score": "Scores edited by hand: the export reads what your search returns.",
    "period": "Periods set by hand: the export goes by the words of each query, if at all.",
    "evergreen": "Evergreen marks made by hand: those hits will decay. Store the mark in a field, "
    "and name that as the evergreen field.",
}
PLAIN_SEARCH = (
    "This writes a plain vector search. If the previewed scores came from a filtered, hybrid or "
    "reranked one, choose your own search instead."
)


class Export(NamedTuple):
    text: str  # what the user copies
    language: str
    body: dict[str, Any] | None  # the request as JSON, with {{holes}} for what each query brings
    native: bool  # False if Python re-ranks the engine's response...
    fallback: str  # ...and why, unless that was asked for. It is also the first note
    needs: list[str]  # what must be in place first
    left_out: list[str]  # what the preview had, and the export has not
    notes: list[str]
    used: dict[str, str]  # the value in effect of each option

    @property
    def imports_library(self) -> bool:
        return self.language == "python" and bool(re.search("^from freshness", self.text, re.M))


def export(
    target: str,
    setting: Setting,
    options: ExportOptions = ExportOptions(),  # noqa: B008 (it is frozen)
    results: Results | Paste | None = None,
    *,
    changed: Collection[str] = (),
) -> Export:
    """Write a setting for a target, so that it ranks as the preview of `results` did.

    `changed` names what the user changed in that preview, from `CHANGES`. Where the export would
    have to guess, it raises a `Question` instead.
    """
    if target not in TARGETS:
        raise FreshnessError(f"{quoted(target)} is not one of {', '.join(TARGETS)}", "target")
    chosen, given = TARGETS[target], options.given()
    paste = results if isinstance(results, Paste) else Paste(results)
    fallback = ""
    if "score_kind" not in given and _scored_elsewhere(chosen.store, paste):
        fallback = (
            f"The previewed scores are not {chosen.label}'s own, so this re-ranks the hits in "
            "Python, after your reranker or your own code has scored them."
        )
        chosen = PYTHON
    plan = make_plan(chosen.label, chosen.store, Policy.of(setting), given, paste)
    in_python = given.get("rank_in") == "python" and chosen.search is not None
    try:
        snippet = _in_python(chosen, plan) if in_python else chosen.write(plan)
    except Inexact as reason:
        fallback = f"{chosen.label} {reason}, so this re-ranks its response in Python."
        snippet = _in_python(chosen, plan)

    notes = [*filter(None, [fallback]), *plan.notes, *snippet.notes]
    if paste.results and plan.search == "nearest" and chosen.store is not CODE:
        notes.append(PLAIN_SEARCH)
    left_out = [text for name, text in CHANGES.items() if name in changed and name not in given]
    if paste.layout.query_time and chosen.store is not CODE:
        left_out.append("Each row's query time: ages count from when the search runs.")
    native = not (fallback or in_python)
    return Export(
        text=snippet.text,
        language=snippet.language,
        body=snippet.body,
        native=native,
        fallback=fallback,
        needs=list(snippet.needs),
        left_out=[*snippet.left_out, *left_out],
        notes=notes,
        used=_used(plan, given, native),
    )


def install_line(wheel: str, target: str) -> str:
    """The command that installs the library from a path or an address, for one target."""
    if target not in TARGETS or TARGETS[target].store not in METADATA:
        return f"pip install {_as_word(wheel)}"
    extra = f"freshness-decay[{target}] @ {wheel}" if "://" in wheel else f"{wheel}[{target}]"
    return f"pip install {_as_word(extra)}"


def _as_word(text: str) -> str:
    """Double quotes suit Windows too, but leave a few characters to a Unix shell."""
    if shlex.quote(text) == text or re.search(r"""["$`!%]|\\\\""", text):
        return shlex.quote(text)
    return f'"{text}"'


def _scored_elsewhere(store: Store, paste: Paste) -> bool:
    """Whether the previewed scores were worked out after the target's search."""
    layout, origin = paste.layout, paste.origin
    if store is CODE:
        return False
    if origin.store and origin.wrapper and layout.score.startswith(origin.wrapper):
        return True  # a field of the document, where LangChain's rerankers leave theirs
    if store is POSTGRES:  # whose subquery can return any score
        return not layout.score
    return store not in METADATA and layout.score_kind in ("logit", "rank")


def _in_python(target: Target, plan: Plan) -> Snippet:
    assert target.search  # which every target that can be inexact has
    return reranked(plan, target.search(plan))


def _used(plan: Plan, given: dict[str, str], native: bool) -> dict[str, str]:
    unnamed = plan.search != "nearest" or plan.store is QDRANT.store
    return (
        dict.fromkeys(vars(ExportOptions()), "")
        | given
        | {
            "search": plan.search,
            "collection": plan.collection,
            "vector_field": plan.vector_field or ("" if unnamed else plan.vectors),
            "depth": str(plan.depth),
            "date_field": ",".join(date.path for date in plan.dates),
            "date_storage": plan.dates[0].storage if plan.dates else "",
            "evergreen": str(plan.evergreen or ""),
            "score_field": plan.score,
            "score_kind": plan.score_kind,
            "rank_in": "engine" if native else "python",
            "now": "" if plan.now is None else to_iso(plan.now),
        }
    )
