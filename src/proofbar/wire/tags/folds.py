"""The two ways to show an aside, each with the way to read it back."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Style = Literal["details", "quote"]
FOLD_SIGN = "</summary>"
"""A reply without this holds no `details` fold."""


@dataclass(frozen=True)
class Fold:
    opening: str
    line_break: str
    paragraph_break: str
    closing: str
    escapes: Mapping[str, str]
    """Keeps the model's words from being read as markup."""
    shown: re.Pattern[str]
    """Finds the fold in a resent reply, also one that was trimmed or stopped inside it."""

    def open(self, label: str) -> str:
        return self.opening.format(label=html.escape(" ".join(label.split()), quote=False))

    def escape(self, words: str) -> str:
        return "".join([self.escapes.get(character, character) for character in words])

    def unescape(self, body: str) -> str:
        plain = {self.paragraph_break: "\n\n", self.line_break: "\n"}
        plain |= {escaped: character for character, escaped in self.escapes.items()}
        return re.sub("|".join(map(re.escape, plain)), lambda found: plain[found[0]], body)


_HTML = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_QUOTED_LINE = r"(?:[^\\*\n]|\\.)++(?=\*(?!\S)|\Z)"

FOLDS: Mapping[Style, Fold] = {
    # Open WebUI needs the newlines after <details> and </summary>, and Cherry Studio the <p>.
    # The body is one line of HTML, so no Markdown is read in it.
    "details": Fold(
        opening="<details>\n<summary>{label}</summary>\n\n<p><i>",
        line_break="<br>",
        paragraph_break="<br><br>",
        closing="</i></p>\n\n</details>",
        escapes=_HTML,
        shown=re.compile(
            r"<details>\s*+<summary>[^<]*+</summary>\s*+<p><i>(?P<body>(?:[^<]|<br>)++)"
            r"(?:</i></p>\s*+</details>|\Z)"
        ),
    ),
    "quote": Fold(
        opening="> *",
        line_break="*\n> *",
        paragraph_break="*\n>\n> *",
        closing="*",
        # Several apps read \[ as the start of a formula.
        escapes={**_HTML, "[": "&#91;", **{sign: "\\" + sign for sign in "\\*_`~$"}},
        shown=re.compile(rf"(?<!\S)> \*(?P<body>{_QUOTED_LINE}(?:\*\n(?:>\n)?> \*{_QUOTED_LINE})*+)\*?"),
    ),
}
