"""What a notebook displays: HTML with inline styles, and the same facts as text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape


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

    def inside(self, style: str) -> "Picture":
        return Picture(f'<div style="{style}">{self.html}</div>', self.text)


def stack(pictures: Iterable[Picture]) -> Picture:
    return sum(pictures, Picture())


def prose(text: str) -> str:
    """Escape text for HTML, and set what stands in `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _escape(text))


def caption(text: str) -> Picture:
    return Picture(prose(text), text).inside("margin:6px 0;line-height:1.5") if text else Picture()


def code(text: str) -> Picture:
    style = "white-space:pre-wrap;overflow-wrap:anywhere;font-family:monospace;font-size:12.5px"
    return Picture(_escape(text), text).inside(style)


def labelled(label: str, value: Picture, width: int = 76) -> Picture:
    """A row of a two-column list. `width` is the least room for its label, in pixels."""
    name = f'<div style="flex:none;min-width:{width}px;opacity:.8">{escape(label)}</div>'
    gap = "\n" if "\n" in value.text else " "
    text = f"{label}:{gap}{value.text}".replace("\n", "\n    ")
    row = Picture(name + value.inside("min-width:0").html, text)
    return row.inside("display:flex;flex-wrap:wrap;gap:0 8px;padding:2px 0")


def _escape(text: str) -> str:
    # A notebook reads what stands between two dollar signs as mathematics, unless they are apart.
    return escape(text).replace("$", "<span>$</span>")
