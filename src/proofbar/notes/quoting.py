"""Text that someone else wrote, made safe to stand inside a note."""

import re

from proofbar.notes.words.body import BodyWords

# Look-alikes keep the text readable, while it can no longer open a note, a marker or a tag,
# nor close the quotation that it stands in.
_DEFUSED = str.maketrans('[]［］【】<>＜＞"“”「」`', "()()()‹›‹›'‘’『』'")
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def inert(text: str) -> str:
    return " ".join(_UNSEEN.sub(" ", text).translate(_DEFUSED).split())


def quote(text: str, words: BodyWords) -> str:
    return words.quotation.replace("{text}", inert(text))
