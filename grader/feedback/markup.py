"""Markdown, maths and code as HTML that is safe whoever wrote it, and needs no network."""

import re
from functools import lru_cache
from typing import Any

import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

LONGEST = 20_000  # characters; a longer text is shown as it is, since parsing it could be slow
_MATHML = """math mi mn mo mrow ms mspace mtext mfrac msqrt mroot msub msup msubsup mover munder
    munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
_MATHML_ATTRIBUTES = """display displaystyle mathvariant stretchy fence form accent width lspace
    rspace columnalign linethickness minsize maxsize movablelimits"""
_MATHS = re.compile(
    r"(?P<code>```.*?```|`[^`\n]+`|\\\$)|\$\$(?P<block>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>equation|align|gather)\*?\}.+?\\end\{(?P=name)\*?\})"
    r"|\$(?P<inline>(?:[^$\n]|\n(?!\n))+)\$",
    re.DOTALL,
)
_SLOT = "\N{OBJECT REPLACEMENT CHARACTER}"
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True, style="friendly")
CODE_STYLE = Markup("\n".join(_FORMATTER.get_token_style_defs(".code")))


def _keep(tag: str, attribute: str, value: str) -> str | None:
    """A page loads nothing: the only pictures are those that it holds itself."""
    if attribute == "src":
        return value if re.match(r"data:image/(png|jpeg);base64,", value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATHML.split()),
    attributes=nh3.ALLOWED_ATTRIBUTES
    | dict.fromkeys(_MATHML.split(), {*_MATHML_ATTRIBUTES.split()}),
    attribute_filter=_keep,
    url_schemes={"http", "https", "data"},
)
_PARSERS = {
    trusted: mistune.create_markdown(escape=not trusted, plugins=["table", "strikethrough"])
    for trusted in (True, False)
}


@lru_cache(maxsize=512)
def markdown(text: str, trusted: bool = False) -> Markup:
    """HTML for Markdown with TeX. In text that is not `trusted`, HTML tags are shown as text."""
    if len(text) > LONGEST and not trusted and "base64," not in text:
        return Markup("<pre>{}</pre>").format(text)
    formulas = []

    def set_aside(found: re.Match[str]) -> str:  # or Markdown would take * and _ for emphasis
        if found["code"]:
            return found[0]
        tex = found["inline"] or found["block"] or found["environment"]
        formulas.append(_mathml(tex, "inline" if found["inline"] else "block"))
        return _SLOT

    html = str(_PARSERS[trusted](_MATHS.sub(set_aside, text.replace(_SLOT, ""))))
    rest = iter(formulas)
    return Markup(_CLEANER.clean(re.sub(_SLOT, lambda _: next(rest, ""), html)))


def with_images(text: str, images: dict[str, Any]) -> str:
    """Markdown with its pasted pictures written into it."""
    for name, bundle in images.items():
        for kind, data in bundle.items():
            for spelling in (name, name.replace(" ", "%20")):
                text = text.replace(f"(attachment:{spelling})", f"(data:{kind};base64,{data})", 1)
    return text


@lru_cache(maxsize=512)
def code(source: str) -> Markup:
    return (
        escape(source) if len(source) > LONGEST else Markup(highlight(source, _LEXER, _FORMATTER))
    )


def _mathml(tex: str, display: str) -> str:
    try:
        return convert(tex, display=display)
    except Exception:  # the converter has an exception class for each kind of bad TeX
        return f"<code>{escape(tex)}</code>"
