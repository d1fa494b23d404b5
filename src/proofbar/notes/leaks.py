"""Finding the engine's figures and labels in wording that an agent will read."""

import re
from unicodedata import normalize

from proofbar.body.figures import AXES

_ENGLISH = rf"\b(?:{'|'.join(AXES)})"
_CHINESE = "(?:愉悦|唤醒|兴奋|亲近|亲密|戒备|防备|守门|欲望|精度|精确|精准)"
# An axis name is an ordinary word too. It is a label when a reading hangs on it.
_READING = r"\s*(?:[:=↑↓]|[+−]|-(?![a-z])|[(\[]?\s*\d|[(\[]\s*(?:high|low|up|down|高|低))"
_LABEL = re.compile(
    rf"{_ENGLISH}(?:{_READING}|\s+(?:level|axis|score|value)s?\b)|{_CHINESE}(?:{_READING}|度|值(?!得)|轴|等级|指数)",
    re.IGNORECASE,
)
_COUNT = re.compile(r"""mouths\s*=\s*["']?\d+|(?<![\d.])\d+\s*(?:mouthful|minute|分钟|口)""", re.IGNORECASE)
_FIGURE = re.compile(r"[+−-]?\d+(?:\.\d+)?%?")


def leak_in(text: str) -> str | None:
    """The first axis label or figure in the text. Counts of mouthfuls and minutes are no leak."""
    plain = normalize("NFKC", text)
    found = _LABEL.search(plain) or _FIGURE.search(_COUNT.sub("", plain))
    return found[0] if found else None
