"""Getting around: the tabs, the share link, the embed snippet, and an embed's way out."""

from html import escape
from urllib.parse import urljoin

from freshness.errors import FreshnessError
from freshness.page.links import THEMES, to_fragment
from freshness.page.state import PAGE_SIZE, VIEWS, State
from freshness.page.views.markup import button, copyable, select_field


def tabs(state: State) -> str:
    views = (
        button("show", view.capitalize(), view, 'aria-current="page"' * (view == state.view))
        for view in VIEWS
    )
    expanded = f'aria-expanded="{str(state.sharing).lower()}" aria-controls="share"'
    return "".join(views) + button("share", "Share", html=expanded)


def embed_snippet(state: State, documents: bool) -> str:
    rows = min(len(state.ranking), PAGE_SIZE) if documents else 3
    source = f"{state.address}#{to_fragment(state, documents, embed=True)}"
    frame = (
        f'<iframe data-freshness src="{escape(source)}" title="Recency decay calculator" '
        f'loading="lazy" style="width:100%;height:{680 + 42 * rows}px;border:0"></iframe>'
    )
    script = f'\n<script src="{escape(urljoin(state.address, "embed.js"))}" async></script>'
    return frame + script * state.address.startswith("http")


def share(state: State) -> str:
    if not state.sharing:
        return ""
    documents = state.share_documents
    try:
        link = copyable("link", "Link", f"{state.address}#{to_fragment(state, documents)}")
        snippet = copyable("snippet", "Embed", embed_snippet(state, documents))
    except FreshnessError as error:
        link, snippet = f'<p class="problem" role="alert">{escape(str(error))}</p>', ""
    local = state.address.startswith(("file:", "http://127.0.0.1", "http://localhost"))
    theme = select_field("share.theme", "Embed’s theme", THEMES, state.theme)
    return (
        '<section class="card stack" aria-label="Share"><div><label>'
        f'<input type="checkbox" name="share.documents" value="yes"{" checked" * documents}> '
        'Include my documents</label><p class="hint">Their ids, titles, scores, ages, grades and '
        "queries then go into the link, for anyone who has it to read.</p></div>"
        f'{link}{snippet}<p class="hint">The script is optional: it fits the frame’s height to its '
        f"content.{' This address works only on this computer: host the site to share it.' * local}"
        f'</p><div class="fields">{theme}'
        "</div></section>"
    )


def full_page(state: State) -> str:
    if not state.embedded:
        return ""
    try:
        link = escape(f"{state.address}#{to_fragment(state, documents=True)}")
    except FreshnessError as error:
        return f'<p class="error">{escape(str(error))}</p>'
    return (
        f'<a href="{link}" target="_blank" rel="noopener">Open in the full calculator</a>'
        '<span class="sandboxed hint"> If new tabs are blocked, copy the link’s address.</span>'
    )
