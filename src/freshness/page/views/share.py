"""The share link, the embed snippet, and an embed's way out."""

from urllib.parse import urljoin

from markupsafe import Markup

from freshness.errors import FreshnessError
from freshness.markup import NOTHING, html
from freshness.page.links import THEMES, to_fragment
from freshness.page.state import PAGE_SIZE, State
from freshness.page.views.controls import checkbox, copyable, problem, select_field

# An embed's height in pixels, without its rows and for each row.
_WIDE, _NARROW = (700, 42), (990, 71)
_NARROW_BELOW = 760  # the width of window at which a frame is likely to stack its parts


def embed_snippet(state: State, documents: bool) -> str:
    """Without the script, CSS picks the taller of two heights where the window is narrow."""
    rows = min(len(state.ranking), PAGE_SIZE) if documents else 3
    low, high = (fixed + each * rows for fixed, each in (_WIDE, _NARROW))
    frame = html(
        '<iframe data-freshness src="{source}" title="Recency decay calculator" loading="lazy" '
        'style="width:100%;height:clamp({low}px,({below}px - 100vw)*999,{high}px);border:0">'
        "</iframe>",
        source=f"{state.address}#{to_fragment(state, documents, embed=True)}",
        low=low,
        high=high,
        below=_NARROW_BELOW,
    )
    if not state.address.startswith("http"):
        return str(frame)
    script = html('<script src="{src}" async></script>', src=urljoin(state.address, "embed.js"))
    return f"{frame}\n{script}"


def share(state: State) -> Markup:
    if not state.place.sharing:
        return NOTHING
    documents = state.place.share_documents
    try:
        state.require_current("There is no link yet")
        links = copyable("link", "Link", f"{state.address}#{to_fragment(state, documents)}")
        links += copyable("snippet", "Embed", embed_snippet(state, documents))
    except FreshnessError as error:
        links = problem(error)
    local = state.address.startswith(("file:", "http://127.0.0.1", "http://localhost"))
    what = (
        "Their ids, titles, scores, ages, grades and queries, and the fields that your rules read, "
        "then go into the link, for anyone who has it to read."
    )
    return html(
        '<section class="card stack" aria-label="Share">{include}{links}<p class="hint">The script '
        'is optional: it fits the frame’s height to its content.{local}</p><div class="fields">'
        "{theme}</div></section>",
        include=checkbox("share.documents", "Include my documents", documents, what),
        links=links,
        local=" This address works only on this computer: host the site to share it."
        if local
        else "",
        theme=select_field("share.theme", "Embed’s theme", THEMES, state.place.theme),
    )


def full_page(state: State) -> Markup:
    if not state.embedded:
        return NOTHING
    try:
        state.require_current("This cannot be opened in the full calculator yet")
        link = f"{state.address}#{to_fragment(state, documents=True)}"
    except FreshnessError as error:
        return html('<p class="error">{error}</p>', error=error)
    return html(
        '<a href="{link}" target="_blank" rel="noopener">Open in the full calculator</a>'
        '<span class="sandboxed hint"> If new tabs are blocked, copy the link’s address.</span>',
        link=link,
    )
