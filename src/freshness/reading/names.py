"""What fields are called. This table is all that the reader knows about particular engines."""

import re
from functools import lru_cache

from freshness.values.durations import UNIT_BY_NAME, Unit


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Each list is in order of preference, and spelled as `key` spells names.
SCORE = _names(
    "searchrerankerscore rerankerscore rerankscore searchscore vectorsearchscore score similarity "
    "similarityscore relevancescore cosinesimilarity cosinesim cossim cosine sim "
    "distance dist certainty"
)
ID = _names("id chunkid nodeid uuid pointid hitid pk key")
DOCUMENT = _names("docid documentid docno refdocid parentid pageid articleid")
LOCATION = _names("source url filepath filename")
TITLE = _names(
    "title documenttitle doctitle headline name documentname subject document doc filename text "
    "pagecontent content chunk chunktext passage snippet body summary description"
)
QUERY_ID = _names("queryid qid questionid topicid")
QUERY = _names("query question querytext searchquery")
QUERY_TIME = _names("querytime querydate querytimestamp askedat searchedat")
GRADE = _names("relevance grade label relevant isrelevant rel judgment judgement")
EXPECTED = _names(
    "expecteddoc expecteddocs expecteddocid expecteddocids expecteddocument expectedid "
    "expectedids expected golddoc golddocid relevantdoc relevantdocs relevantdocid relevantids"
)
VECTOR = _names("vector vectors embedding embeddings sparsevalues sparseembedding sparsevector")
PLURALS = {name + "s": name for name in ("id", "distance", "score", "document", "metadata")}

# Where a response keeps its hits, where a hit keeps the user's own fields, and what is neither.
HITS = _names("root hits children results result matches points objects documents nodes data value")
PAYLOAD = _names("payload source properties entity fields metadata cmetadata meta")
NOISE = _names(
    "aggregations suggest profile innerhits explanation searchanswers searchfacets classname "
    "excludedembedmetadatakeys excludedllmmetadatakeys metadatatemplate metadataseparator "
    "metadataseperator texttemplate nodecontent"
)

# A date field's rank, by the words in its name. Lower is preferred.
UPDATED, PUBLISHED, CREATED, PLAIN, UNKNOWN, INGESTED, NEVER = range(7)
_DATE_WORDS = (
    (NEVER, r"expir|delet|deadline|birth|\b(due|until|next|end|by|id|query|asked|searched)\b"),
    (INGESTED, r"ingest|index|crawl|fetch|scrap|import|sync|load|embed|insert|access|retriev"),
    (INGESTED, r"\bfile\b|\b[mc]time\b|storage|processed|time unix|^mod ?date|^creationdate"),
    (UPDATED, r"updat|modif|edited|changed|revised|revision date|lastmod"),
    (PUBLISHED, r"publi[sc]|\bpub ?date|posted|release|issued|effective"),
    (CREATED, r"creat"),
    (
        PLAIN,
        r"^(doc |document )?(date|datetime|timestamp|ts|time|epoch|datum)( utc| ms| s| unix)?$",
    ),
)
_TIMELY = re.compile(
    r"((?<!up)date|time)\b|timestamp|\b(epoch|ts|year|lastmod|datum)\b|(\bat|\bon|ed|edat|update)$"
)
# Dates that frameworks add themselves, and a field beside each that gives the framework away.
_AUTOMATIC = {
    "creation_date": "file_path",
    "last_modified_date": "file_path",
    "creation_time": "",
    "last_update_time": "",
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_PAIR = re.compile(r"""["']:""")  # a piece of the JSON in some cell
_REPEAT = re.compile(r" \(\d+\)$")  # what `unused` adds to a second field of the same name
_POSITION = re.compile(r"(column )?\d+")


@lru_cache(maxsize=4096)
def words(path: str) -> tuple[str, ...]:
    """The words of a field's own name: `payload.updatedAt` has `updated` and `at`."""
    name = _REPEAT.sub("", path).rstrip(". ").rpartition(".")[2]
    return tuple(word.lower() for word in _WORD.findall(name[:100]))


@lru_cache(maxsize=4096)
def key(path: str) -> str:
    """A field's own name without case, spaces or punctuation."""
    return "search" * path.startswith("@search.") + "".join(words(path))


def is_positional(path: str) -> bool:
    return bool(_POSITION.fullmatch(path))


def is_distance(path: str) -> bool:
    return not {"distance", "distances", "dist", "l", "euclidean"}.isdisjoint(words(path))


@lru_cache(maxsize=4096)
def is_score(path: str) -> bool:
    named = {"score", "similarity", "distance", "dist"}.intersection(words(path))
    return key(path) in (*SCORE, "relevance") or (
        bool(named) and {"max", "min", "explain", "threshold", "kind"}.isdisjoint(words(path))
    )


def is_age(path: str) -> bool:
    """`age`, `Age (hours)`, `days_old` or just `days`, but not `age_group` or `reading_minutes`."""
    rest = set(words(path)) - {"in", "doc", "document", "of", "m", "ms"}
    return key(path) == "days" or (
        bool(rest & {"age", "old", "ago", "since"})
        and ("since" in rest or rest <= {"age", "old", "ago", *UNIT_BY_NAME})
        and ("age" in rest or age_unit(path) is not None)
    )


def age_unit(path: str) -> Unit | None:
    return next((UNIT_BY_NAME[word] for word in words(path) if word in UNIT_BY_NAME), None)


def date_rank(path: str, fields: set[str]) -> int:
    parent, dot, name = path.rpartition(".")
    if (sign := _AUTOMATIC.get(name)) is not None and (
        parent + dot + sign in fields if sign else parent == "metadata" and "uuid" in fields
    ):
        return INGESTED
    spelled = " ".join(words(path))
    return next((rank for rank, pattern in _DATE_WORDS if re.search(pattern, spelled)), UNKNOWN)


def is_timely(path: str) -> bool:
    """Whether numbers under this name could be dates: `updated` or `ts`, but not `file_size`."""
    return bool(_TIMELY.search(" ".join(words(path))))


def is_known(name: str) -> bool:
    """Whether a cell reads as a column heading."""
    return (
        len(name) < 60
        and not _PAIR.search(name)
        and (
            is_score(name)
            or is_age(name)
            or key(name) in ID + DOCUMENT + TITLE + QUERY_ID + QUERY
            or is_timely(name)
        )
    )
