"""What a field's name says about it, in the words that people and engines commonly use."""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache

from freshness.reading import engines
from freshness.reading.limits import MAX_FIELDS
from freshness.values.durations import UNIT_BY_NAME
from freshness.values.fields import name_words


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Each list is in order of preference, and spelled as `key` spells names.
SCORE = _names(
    "searchscore vectorsearchscore score similarity similarityscore relevancescore "
    "cosinesimilarity cosinesim cossim cosine sim distance dist certainty"
)
RANK = _names("rank ranking position pos")
ID = _names("id chunkid nodeid uuid pointid hitid pk key")
DOCUMENT = _names("docid documentid docno corpusid refdocid parentid pageid articleid fileid")
LOCATION = _names("source url filepath path filename")
TITLE = _names(
    "title documenttitle doctitle headline fact name documentname subject document doc filename "
    "text pagecontent content chunk chunktext passage snippet memory body summary description"
)
QUERY_ID = _names("queryid qid questionid topicid")
QUERY = _names(
    "query querytext searchquery userquery searchterm question userquestion questiontext "
    "userinput prompt q"
)
QUERY_TIME = _names(
    "querytime querydate querytimestamp questiondate questiontime askedat searchedat"
)
GRADE = _names("relevance grade label relevant isrelevant rel judgment judgement")
EXPECTED = _names(
    "expecteddoc expecteddocs expecteddocid expecteddocids expecteddocument expectedid "
    "expectedids expected golddoc golddocid relevantdoc relevantdocs relevantdocid relevantids"
)


class DateKind(IntEnum):
    """What a date records. The lower it is, the better it tells the age of the content."""

    UPDATED = 0
    PUBLISHED = 1
    CREATED = 2
    PLAIN = 3
    UNKNOWN = 4
    STORED = 5  # when a file was written, or ingested
    UNRELATED = 6


# The first pattern that is found among a name's words decides.
_DATE_WORDS = (
    (DateKind.UNRELATED, r"expir|delet|deadline|birth|invalid|supersed|valid to\b"),
    (DateKind.UNRELATED, r"\b(due|until|next|end|by|id|query|question|asked|searched)\b"),
    (DateKind.STORED, r"ingest|index|crawl|fetch|scrap|import|sync|load|embed|insert|access"),
    (DateKind.STORED, r"retriev|snapshot|storage|processed|\bfile\b|\b[mc]time\b"),
    (DateKind.STORED, engines.STORAGE_WORDS),
    (DateKind.UPDATED, r"updat|modif|edited|changed|revised|revision date|lastmod"),
    (DateKind.PUBLISHED, r"publi[sc]|\bpub ?date|posted|release|issued|effective"),
    (DateKind.PUBLISHED, r"\bvalid (at|from|since)"),
    (DateKind.CREATED, r"creat"),
    (
        DateKind.PLAIN,
        r"^(doc |document )?(date|datetime|timestamp|ts|time|epoch|datum)( utc| ms| s| unix)?$",
    ),
)
# Words before `updated` or `created` that do not say that the date is something else's.
_NEUTRAL = _names(
    "last first latest date time datetime timestamp ts dt at of utc doc document page content "
    "article post item record original originally meta metadata"
)
_OTHERS = frozenset(
    _names(
        "author authors user owner creator publisher editor assignee reporter customer account "
        "profile parent folder space site repo repository channel comment comments"
    )
)
_OWN = frozenset(DOCUMENT + QUERY)  # such as `parent_id` and `user_query`
_QUERY_WORDS = frozenset(
    _names("query queries question topic prompt input search request q qid keyword keywords")
)
_KINDS = frozenset(
    _names(
        "type kind category class group tag tags source author owner lang language status section "
        "team version page year pinned url path file filename document doc"
    )
)
_TIMELY = re.compile(
    r"((?<!up)date|time)\b|timestamp|\b(epoch|ts|year|lastmod|datum)\b|(\bat|\bon|ed|edat|update)$"
)
_JSON_PAIR = re.compile(r"""["']:""")
# Endings that are not a field's name: what `distinct_name` adds, and a box around one value.
_ENDING = re.compile(r"(?: \(\d+\)|\.values?)$")
_POSITION = re.compile(r"(column )?\d+")
_remembered = lru_cache(maxsize=2 * MAX_FIELDS)


@_remembered
def words(path: str) -> tuple[str, ...]:
    """The words of a field's own name: `payload.updatedAt` has `updated` and `at`."""
    return name_words(_ENDING.sub("", path))


@_remembered
def key(path: str) -> str:
    """A field's own name without case, spaces or punctuation. `@search.score` is one name."""
    joined = "".join(words(path))
    return "search" + joined if path.startswith("@search.") else joined


def parents(path: str) -> list[str]:
    """The objects that a field lies within, outermost first."""
    return [] if path.startswith("@") else _ENDING.sub("", path).rstrip(". ").split(".")[:-1]


def stored_depth(path: str) -> int:
    """How many layers of the user's own stored fields a field lies within."""
    return sum(key(parent) in engines.STORED for parent in parents(path))


def owner(path: str) -> str:
    """Whose field this is: `author` for `payload.author.name`, and "" for the hit's own."""
    layers = engines.STORED | engines.WRAPPERS
    return ".".join(p for p in parents(path) if key(p) not in layers and not p.isdecimal())


def is_anothers(path: str) -> bool:
    """Whether a field is plainly about someone or something else, as `author.updated_at` is."""
    around = [word for parent in parents(path) for word in words(parent)]
    return not _OTHERS.isdisjoint([*around, *words(path)[:-1]]) and key(path) not in _OWN


def hints_at_query(path: str) -> bool:
    return not _QUERY_WORDS.isdisjoint(words(path))


def describes_document(path: str) -> bool:
    """Whether a name is one by which documents are commonly sorted into kinds."""
    return not _KINDS.isdisjoint(words(path))


def is_positional(path: str) -> bool:
    return bool(_POSITION.fullmatch(path))


def is_distance(path: str) -> bool:
    # `L2` is the words `l` and `2`.
    return not {"distance", "distances", "dist", "l", "euclidean", "hamming"}.isdisjoint(
        words(path)
    )


@_remembered
def is_score(path: str) -> bool:
    if key(path) in SCORE or key(path) == "relevance":
        return True
    found = set(words(path))
    named = found & {"score", "similarity", "distance", "dist", "logit", "hamming"}
    return bool(named) and not found & {"max", "min", "explain", "threshold", "kind", "details"}


def is_reranked(path: str) -> bool:
    return "rerank" in key(path) or path in engines.RERANKER_FIELDS


def is_fused(path: str) -> bool:
    """Whether a score is named as one that was made from others."""
    return not {"fusion", "fused", "hybrid", "rrf", "combined", "final"}.isdisjoint(words(path))


def is_age(path: str) -> bool:
    """`age`, `Age (hours)`, `days_old` or just `days`, but not `age_group` or `reading_minutes`."""
    found = set(words(path))
    rest = found - {"in", "doc", "document", "of", "m", "ms"}
    if "age" in rest:
        return "since" in rest or rest <= {"age", "old", "ago", *UNIT_BY_NAME}
    if not has_unit(path):
        return False
    counted_back = bool(rest & {"old", "ago"}) and rest <= {"old", "ago", *UNIT_BY_NAME}
    return key(path) == "days" or "since" in rest or counted_back


def has_unit(path: str) -> bool:
    return any(word in UNIT_BY_NAME for word in words(path))


def date_kind(path: str, fields: Collection[str] = ()) -> DateKind:
    """What a date under this name records, given the other fields of the input."""
    parent, dot, name = path.rpartition(".")
    if name in engines.STORAGE_DATES and parent + dot + engines.STORAGE_DATES[name] in fields:
        return DateKind.STORED
    if path in engines.STORAGE_PATHS and engines.STORAGE_PATHS[path] in fields:
        return DateKind.STORED
    spelled = " ".join(words(path))
    found = (kind for kind, pattern in _DATE_WORDS if re.search(pattern, spelled))
    return next(found, DateKind.UNKNOWN)


def date_subject(path: str) -> str:
    """What a date's name says that it is of: `author` for `author_updated_at`, else ""."""
    first = next((word for word in words(path) if word not in _NEUTRAL), "")
    starts_a_kind = first in ("pub", "valid", "revision") or date_kind(first) != DateKind.UNKNOWN
    return "" if starts_a_kind else first


def is_timely(path: str) -> bool:
    """Whether numbers under this name could be dates: `updated` or `ts`, but not `file_size`."""
    return bool(_TIMELY.search(" ".join(words(path))))


def is_known(name: str) -> bool:
    """Whether a cell reads as a column heading."""
    if len(name) >= 60 or _JSON_PAIR.search(name):
        return False
    listed = key(name) in ID + DOCUMENT + TITLE + QUERY_ID + QUERY + RANK
    return listed or is_score(name) or is_age(name) or is_timely(name)
