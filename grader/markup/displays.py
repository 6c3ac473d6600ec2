"""What a cell displayed (SVG, Markdown, TeX or HTML), as HTML in which nothing can run."""

import base64
import re
from collections import defaultdict

from markupsafe import Markup
from nh3 import Cleaner

from grader.markup import maths, typeset
from grader.markup.allowance import Allowance

# Each of these also ends at the end of the text, so that an unclosed one is read only once.
_SVG = re.compile(r"<svg\b.*?(?:</svg>|\Z)", re.DOTALL)
_STYLE_SHEET = re.compile(r"<style\b.*?(?:</style>|\Z)", re.DOTALL)
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_WITH_NO_PICTURE = typeset.cleaner({}, coloured=True)  # slower to make than to use


def displayed(format: str, data: str, text: str, allowance: Allowance) -> Markup:
    """`data` is in base64 for a bitmap. `text` is the plain form of the same thing."""
    if format == "image/svg+xml":
        return Markup(_drawing(data))
    if format.startswith("image/"):
        return Markup('<img alt="{}" src="data:{};base64,{}">').format(text[:500], format, data)
    if format == "text/html":
        return _page(data, text, allowance)
    if not allowance.covers(data):
        return typeset.as_typed(data)
    if format == "text/latex":
        is_bare = not re.search(r"\$|\\begin|\\[\[(]", data)
        if is_bare and "\\" in data and len(data) <= maths.LONGEST:
            data = f"$${data}$$"
        data = re.sub(r"(?<!\\)\\([][()])", r"\\\\\1", data)  # Markdown writes \[ as \\[
    return typeset.markdown(data)


def _drawing(svg: str) -> str:
    """As a picture, an SVG runs no script and loads nothing."""
    opening = svg.partition("<svg")[2].partition(">")[0]
    lacking = [f' {key}="{name}"' for key, name in _NAMESPACES.items() if f"{key}=" not in opening]
    whole = svg.replace("<svg", f"<svg{''.join(lacking)}", 1)
    return f'<img src="data:image/svg+xml;base64,{base64.b64encode(whole.encode()).decode()}">'


def _page(html: str, text: str, allowance: Allowance) -> Markup:
    html, pictures = typeset.pictures_apart(_SVG.sub(lambda svg: _drawing(svg[0]), html), {})
    if not allowance.spend(html.count("<")):  # deep nesting is what takes a parser long
        says_nothing = text.startswith("<")
        return typeset.as_typed(re.sub("<[^<>]*>", " ", html) if says_nothing else text, pictures)
    cleaned = Markup(_cleaner(pictures).clean(_styles_inline(html)))
    if re.search("<(?:script|iframe|video|audio)", html):
        cleaned += typeset.as_typed("[Scripts and players in this output are not run here.]")
    return cleaned


def _cleaner(pictures: dict[str, str]) -> Cleaner:
    return typeset.cleaner(pictures, coloured=True) if pictures else _WITH_NO_PICTURE


def _styles_inline(html: str) -> str:
    """pandas colours a table's cells by their ids, in a style sheet, which the cleaner removes."""
    styles: dict[str, str] = defaultdict(str)
    for sheet in _STYLE_SHEET.findall(html):
        for rule in sheet.partition(">")[2].split("}"):
            selectors, _, style = rule.partition("{")
            for selector in map(str.strip, selectors.split(",")):
                styles[selector] = f"{styles[selector]}{style[:300]};"[-300:]
    return re.sub(
        r'(?<=<t[dh] )id="([\w-]+)"',
        lambda found: str(Markup('style="{}"').format(styles.get(f"#{found[1]}", ""))),
        html,
    )
