"""All that the reader knows about particular engines, frameworks and programs.

Hits are found by their shape and fields by their words, so most engines need no entry here.
Names are spelled as `vocabulary.key` spells them: in lower case, without punctuation.
"""

from typing import Any, NamedTuple


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Where a response keeps its hits.
HIT_LISTS = _names(
    "root hits children results result matches points objects documents nodes data value"
)
# Where a response keeps one query's hits when they are grouped by document (Qdrant).
GROUPS = "groups"
# Where a hit keeps the fields that the user stored with the document.
STORED = _names(
    "payload source properties entity fields metadata cmetadata meta attributes structdata "
    "derivedstructdata"
)
# Other layers around a hit's own fields, as opposed to those of its author or its folder.
WRAPPERS = _names(
    "node document doc chunk item record data object hit additional extrainfo article frontmatter"
)
# Parts of a response that are neither hits nor a hit's fields.
NOISE = _names(
    "aggregations suggest profile innerhits explanation searchanswers searchfacets classname "
    "excludedembedmetadatakeys excludedllmmetadatakeys metadatatemplate metadataseparator "
    "metadataseperator texttemplate nodecontent"
)
VECTORS = _names("vector vectors embedding embeddings sparsevalues sparseembedding sparsevector")
# Keys whose long lists of numbers are dropped while parsing. Pinecone calls a vector `values`.
VECTOR_KEYS = _names("vector values embedding")
# Keys that are kept even where they are empty, since they show who wrote the hits: we, or Haystack.
TELLTALE_KEYS = _names("age_days sparse_embedding")
# Chroma has a list for each field, named in the plural, and one that only names the others.
SINGULARS = {name + "s": name for name in ("id", "distance", "score", "document", "metadata")}
LIST_OF_FIELDS = "included"
# How hits begin where older Milvus clients print them inside strings.
QUOTED_HITS = ("id: ", "[{", "['id: ", '["id: ')

# Marks of a field that the engine adds, which beats a stored field of the same name.
RESERVED_PREFIXES = ("_", "@")
# Rerankers' scores whose names do not say so (LanceDB).
RERANKER_FIELDS = _names("_relevance_score")
# Milvus calls every score this, even a cosine similarity.
SCORE_CALLED_DISTANCE = "distance"
# Which engine reports which kind of score. The question about the kind shows this.
REPORTED_BY = {
    "similarity": "Qdrant and Milvus with cosine, Pinecone, Elasticsearch, OpenSearch, MongoDB",
    "cosine-distance": "pgvector <=>, Weaviate, Redis, Chroma and LanceDB set to cosine",
    "squared-l2": "Chroma, LanceDB and FAISS by default, Milvus L2",
    "l2": "pgvector <->, Qdrant Euclid",
    "negated": "pgvector <#>",
    "distance": "Hamming, Manhattan, or L2 of vectors of any length",
    "logit": "cross-encoders",
}

# Dates that say when a thing was stored, whatever their names suggest. Each comes with the field
# beside it that gives the framework away.
STORAGE_DATES = {
    "creation_date": "file_path",  # LlamaIndex
    "last_modified_date": "file_path",
    "CreationDate": "ModDate",  # a PDF's own stamps
    "created_at": "valid_at",  # Graphiti and Zep
}
# The same, by their whole path, with a field at the top of the hit.
STORAGE_PATHS = {"metadata.creation_time": "uuid", "metadata.last_update_time": "uuid"}  # Weaviate
# A PDF's own stamps, and Weaviate's in GraphQL.
STORAGE_WORDS = r"^mod ?date|^creationdate|time unix"

# LlamaIndex lists a node's related nodes. Of them, only the id of its source document is kept.
RELATED_NODES = "relationships"
SOURCE_NODE = "relationships.source"


def source_node_id(related: Any) -> Any:
    source = related.get("source", related.get("1")) if isinstance(related, dict) else None
    return source.get("node_id") if isinstance(source, dict) else related or None


# How to get scores from a framework that left them out, by a field that gives it away.
UNSCORED_ADVICE = {"page_content": "With LangChain, use similarity_search_with_score."}
CUT_PRINT_ADVICE = "For all of them, paste print([list(hits) for hits in result])."
PANDAS_ADVICE = "A printed DataFrame hides columns and rounds numbers. Paste print(df.to_csv())."
CUT_BOX_ADVICE = (
    "This printed table leaves out or wraps rows, columns or text. Paste it as CSV: "
    "print(df.write_csv()) in polars, or print(result.df().to_csv()) in DuckDB."
)


class Refusal(NamedTuple):
    """Input that cannot serve: the pattern that gives it away, and what to give instead."""

    sign: str
    advice: str


LOSSY_PRINTS = (
    Refusal(
        r"(?m)^Node ID: ",
        "Printing LlamaIndex nodes one by one leaves out their dates and rounds their scores. "
        "Paste print(nodes) instead.",
    ),
    Refusal(
        r"Document\(id=[^,'\"]{1,200}, (?:content|meta|score): ",
        "Haystack's print cuts and garbles its text. "
        "Paste print([document.to_dict() for document in documents]) instead.",
    ),
    Refusal(r"(?m)^\[\d+ rows x \d+ columns\]", PANDAS_ADVICE),
    Refusal(
        r"(?m)^Rank[ |]+Was[ |]+Id[ |]+Title ",
        "This table is rounded for reading. Give the output of --format csv instead.",
    ),
    Refusal(
        r"(?m)^-\[ RECORD 1 \]",
        "This is psql's expanded display. Paste the output of psql --csv instead.",
    ),
)
# Files that are not read, by their first bytes.
OTHER_FILES = {
    b"PAR1": "This is a Parquet file. Give it as CSV: pandas.read_parquet(path).to_csv()",
    b"ARROW1": "This is an Arrow file. Give it as CSV: pandas.read_feather(path).to_csv()",
    b"\xd0\xcf\x11\xe0": "This is an old or password-protected workbook. Save it as xlsx or CSV.",
    b"\x1f\x8b": "This file is compressed with gzip. Unpack it first.",
    b"SQLite format 3": "This is a SQLite database. Give the results of a query as CSV.",
    b"%PDF-": "This is a PDF. Give search results as CSV or JSON.",
}
