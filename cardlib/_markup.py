"""What a notebook displays: HTML with inline styles, and the same facts as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path

# A notebook that is not trusted drops style sheets, so each class is copied to where it is used.
_CSS = re.sub(r"([:;])\s+", r"\1", Path(__file__).with_name("_styles.css").read_text("utf-8"))
STYLES = dict(re.findall(r"(?m)^\.([\w-]+) \{\s*([^}]*?)\s*\}", _CSS))


def element(styles: str, html: str = "", tag: str = "div", title: str = "", **more: object) -> str:
    """Wrap HTML in a tag that carries its own styles.

    `styles` are names from _styles.css, and `more` are properties that vary, such as a width.
    """
    own = [f"{name.replace('_', '-')}:{value}" for name, value in more.items()]
    style = ";".join(own + [STYLES[name] for name in styles.split()])
    tooltip = f' title="{escape(title)}"' if title else ""
    return f'<{tag}{tooltip} style="{style}">{html}</{tag}>'


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML for a notebook, with the same facts as plain text."""

    html: str = ""
    text: str = ""

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text

    def __add__(self, other: "Picture") -> "Picture":
        return Picture(self.html + other.html, "\n".join(filter(None, (self.text, other.text))))

    def inside(self, styles: str, **more: str) -> "Picture":
        """The same picture, wrapped in an element with these styles."""
        return Picture(element(styles, self.html, **more), self.text)


def stack(pictures: Iterable[Picture]) -> Picture:
    """One picture of all these, each under the one before."""
    return sum(pictures, Picture())


def caption(text: str) -> Picture:
    """A paragraph, in which what stands in `backticks` is set as code."""
    html = re.sub(r"`([^`]+)`", r"<code>\1</code>", _escape(text))
    return Picture(html, text).inside("caption") if text else Picture()


def code(text: str) -> Picture:
    """A block of code or of output."""
    return Picture(_escape(text), text).inside("code")


def labelled(label: str, value: Picture, width: int = 76) -> Picture:
    """A row of a two-column list. `width` is the least room for its label, in pixels."""
    name = element("label", escape(label), min_width=f"{width}px")
    gap = "\n" if "\n" in value.text else " "
    text = f"{label}:{gap}{value.text}".replace("\n", "\n    ")
    return Picture(name + value.inside("shrinks").html, text).inside("row")


def _escape(text: str) -> str:
    # A notebook reads what stands between two dollar signs as mathematics, unless they are apart.
    return escape(text).replace("$", "<span>$</span>")
