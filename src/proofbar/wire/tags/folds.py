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
    shown: re.Pattern[str]
    """Finds the fold in a resent reply, also one that was trimmed or stopped inside it."""

    def open(self, label: str) -> str:
        return self.opening.format(label=html.escape(" ".join(label.split()), quote=False))

    def escape(self, words: str, *, after: str) -> str:
        """Keeps the model's words from being read as markup. `after` is the character shown before them."""
        return _SIGNS.sub(r"\\\g<0>", _MARKUP_START.sub(_JOINER, after + words)[1:])

    def unescape(self, body: str) -> str:
        """A bare asterisk is only ever part of a break, since the model's own are escaped."""
        lines = body.replace(self.paragraph_break, "\n\n").replace(self.line_break, "\n")
        return (_ESCAPED.sub(r"\1", lines) if "\\" in lines else lines).replace(_JOINER, "")


_SIGNS = re.compile(r"[\\*_`~$]")
_ESCAPED = re.compile(r"\\(.)")
# Entities will not do: Kelivo prints them, and Open WebUI decodes them before it reads the Markdown.
# So what would start a tag, an entity or a link is parted by an invisible word joiner.
_JOINER = "\u2060"
_MARKUP_START = re.compile(r"(?<=<)(?=[A-Za-z/!?])|(?<=&)(?=[A-Za-z#])|(?<=\])(?=\()|(?<=\\)(?=[\[(])")
_WORDS = r"(?:[^\\*\n]|\\.)++"
_QUOTED_LINE = rf"{_WORDS}(?=\*(?!\S)|\Z)"
_SUMMARY = r"<details>\s*+<summary>[^<]*+</summary>\s*+"

FOLDS: Mapping[Style, Fold] = {
    # Open WebUI needs the newlines after <details> and </summary>. Cherry Studio draws a fold only beside
    # a plainer tag, and <br> is the one that Open WebUI and Kelivo do not print as text.
    "details": Fold(
        opening="<details>\n<summary>{label}</summary>\n\n*",
        line_break="*<br>*",
        paragraph_break="*\n\n*",
        closing="*<br>\n\n</details>",
        shown=re.compile(
            rf"{_SUMMARY}\*(?P<body>{_WORDS}(?:\*(?:<br>|\n\n)\*{_WORDS})*+)(?:\*<br>\s*+</details>|\Z)"
        ),
    ),
    "quote": Fold(
        opening="> *",
        line_break="*\n> *",
        paragraph_break="*\n>\n> *",
        closing="*",
        shown=re.compile(rf"(?<!\S)> \*(?P<body>{_QUOTED_LINE}(?:\*\n(?:>\n)?> \*{_QUOTED_LINE})*+)\*?"),
    ),
}
HTML_FOLD = re.compile(rf"{_SUMMARY}<p><i>((?:[^<]|<br>)++)(?:</i></p>\s*+</details>|\Z)")
"""How version 0.1 showed an aside. Chats in people's apps still hold it."""
