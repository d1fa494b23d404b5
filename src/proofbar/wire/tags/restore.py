"""Gives the model its own tags back when an app resends a shown reply as history."""

import html
from collections.abc import Sequence

from proofbar.wire.tags.folds import FOLD_SIGN, FOLDS, HTML_FOLD, Fold
from proofbar.wire.tags.marks import Marks

_NO_MARKS = Marks()


def restore_tags(texts: Sequence[str], marks: Marks = _NO_MARKS) -> list[str]:
    """The text blocks of one reply, with asides where they stood and the choice at the end.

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
    for at, text in enumerate(restored):
        takes_choice = marks.choice is not None and at == len(restored) - 1
        bare = _without_stand_in(text.strip(), marks.stand_ins)
        if marks.choice and takes_choice:
            bare = f"{bare}\n\n{marks.choice.tag}".lstrip()
        restored[at] = bare or text
    return restored


def _unfold(fold: Fold, text: str, *, limit: int) -> tuple[str, int]:
    return fold.shown.subn(lambda found: _aside(fold.unescape(found["body"])), text, count=limit)


def _aside(words: str) -> str:
    return f"<inner_voice>{words}</inner_voice>"


def _without_stand_in(text: str, stand_ins: Sequence[str]) -> str:
    line = next((line for line in stand_ins if text.endswith(line.strip())), "")
    return text.removesuffix(line.strip()).rstrip()
