from collections.abc import Iterable
from html import escape
from urllib.parse import unquote

from django import template
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from corpora.models import Document
from corpora.text.keywords import Piece
from corpora.text.language import language_of
from corpora.text.rendering import to_html
from stories import catalogue, reasons
from stories.forms import TitleField

register = template.Library()

register.filter("headline", reasons.headline)
register.filter("sentence", reasons.sentence)
register.filter("as_typed", TitleField.spell)
register.filter("teaser", catalogue.teaser)

_EXCERPT = 24


@register.filter
def language(text: object) -> str:
    return language_of(str(text))


@register.filter
def tagged(text: object) -> SafeString:
    """A text, or a document's title, marked with its language."""
    return mark_safe(f'<span lang="{language(text)}">{escape(str(text))}</span>')


@register.filter
def terms(words: Iterable[str]) -> SafeString:
    return mark_safe(" ".join(map(tagged, words)))


@register.filter
def source_link(address: str) -> str:
    if not address.lower().startswith(("http://", "https://")):
        return address
    return format_html('<a href="{}" rel="noopener">{}</a>', address, unquote(address.partition("://")[2]))


@register.simple_tag
def options(names: Iterable[str], chosen: str) -> SafeString:
    """Django's Select renders a template for each option, which takes longer than the rest of a page."""
    rows = ((name, " selected" * (name == chosen), language(name)) for name in names)
    return format_html_join("", '<option value="{0}"{1} lang="{2}">{0}</option>', rows)


@register.filter
def step_name(content: Document | str) -> SafeString:
    """A page's title, or the opening of a visitor's text in quotation marks."""
    if isinstance(content, Document):
        return tagged(content)
    excerpt = content if len(content) <= _EXCERPT else f"{content[:_EXCERPT]}…"
    return format_html('<q lang="{}">{}</q>', language(content), excerpt)


@register.filter
def highlighted(pieces: Iterable[Piece]) -> SafeString:
    marked = (format_html("<mark>{}</mark>", text) if is_match else text for text, is_match in pieces)
    return mark_safe("".join(map(conditional_escape, marked)))


@register.simple_tag
def body(document: Document, top_heading: int = 2) -> SafeString:
    if not document.text.strip():
        return format_html('<p class="muted">{}</p>', _("This page has no text."))
    own = language_of(catalogue.teaser(document.text))
    html = to_html(
        document.text, language=own, title=document.title, source=document.url, top_heading=top_heading
    )
    return format_html('<div class="prose" lang="{}">{}</div>', own, mark_safe(html))
