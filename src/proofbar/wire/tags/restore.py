"""Gives the model its own tags back when an app resends a shown reply as history."""

import html
import re
from collections.abc import Sequence

from proofbar.wire.tags.folds import FOLD_SIGN, FOLDS, HTML_FOLD, Fold
from proofbar.wire.tags.marks import Marks

_NO_MARKS = Marks()
# A model that saw the link for a cup that it poured would make up the next one.
_POURED_LINK = re.compile(r"\[[^\[\]\n]{1,300}\]\([^\s()#]{1,2000}#[0-9a-f]{32}\)")


def restore_tags(texts: Sequence[str], marks: Marks = _NO_MARKS) -> list[str]:
    """The text blocks of one reply, with asides where they stood and the choices at the end.

    Blocks that change are trimmed, so an app that trims them itself gets the same result.
    """
    restored = []
    quotes = marks.quotes
    for shown in texts:
        text = shown
        if FOLD_SIGN in text:
            text, _ = _unfold(FOLDS["details"], text.strip(), limit=0)
            text = HTML_FOLD.sub(lambda found: _aside(html.unescape(found[1].replace("<br>", "\n"))), text)
        if quotes:
            text, found = _unfold(FOLDS["quote"], text.strip(), limit=quotes)
            quotes -= found
        restored.append(shown if text == shown.strip() and not marks else text)
    if not marks or not restored:
        return restored
    # A provider refuses an empty block, so a stand-in goes only where a tag is left.
    tags = "".join(choice.tag for choice in marks.choices)
    poured = any(choice.kind == "pour" for choice in marks.choices)
    for at, text in enumerate(restored):
        bare = _without_stand_in((_POURED_LINK.sub("", text) if poured else text).strip(), marks.stand_ins)
        if tags and at == len(restored) - 1:
            bare = f"{bare}\n\n{tags}".lstrip()
        restored[at] = bare or text
    return restored


def _unfold(fold: Fold, text: str, *, limit: int) -> tuple[str, int]:
    return fold.shown.subn(lambda found: _aside(fold.unescape(found["body"])), text, count=limit)


def _aside(words: str) -> str:
    return f"<inner_voice>{words}</inner_voice>"


def _without_stand_in(text: str, stand_ins: Sequence[str]) -> str:
    line = next((line for line in stand_ins if text.endswith(line.strip())), "")
    return text.removesuffix(line.strip()).rstrip()
