"""Text that someone else wrote, made safe to stand inside a note."""

import re
from itertools import accumulate

from proofbar.notes.tokens import estimate_tokens
from proofbar.notes.words.body import BodyWords

# Look-alikes keep the text readable, while it can no longer open a note, a marker or a tag,
# nor close the quotation that it stands in.
_DEFUSED = str.maketrans('[]［］【】<>＜＞"“”「」`', "()()()‹›‹›'‘’『』'")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def inert(text: str) -> str:
    return " ".join(_UNSEEN.sub(" ", text).translate(_DEFUSED).split())


def quote(text: str, words: BodyWords) -> str:
    return words.quotation.replace("{text}", inert(text))


def clipped(text: str, tokens: int) -> str:
    fitting = sum(spent <= tokens for spent in accumulate(map(estimate_tokens, text)))
    return text if fitting == len(text) else f"{text[:fitting].rstrip()}…"


def filled(wording: str, **values: str) -> str:
    """In one pass, so that a name which looks like a placeholder stays as it is."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), wording)
