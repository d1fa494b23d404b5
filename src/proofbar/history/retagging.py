"""Giving tags back to a resent message, which may be several replies joined, or one that has changed."""

import re
from collections.abc import Mapping, Sequence

from proofbar.history.exchanges import Exchange, reply_print
from proofbar.history.prints import Printer
from proofbar.history.takes import Take
from proofbar.wire.tags import Marks, restore_tags

_NEXT_SPEAKER = re.compile(r"\n\n(?=[^\s:<>][^\n:<>]{0,23}: )")


def retagged(texts: Sequence[str], take: Take, exchange: Exchange, printer: Printer) -> list[str]:
    marks, reply = dict(take.marks), reply_print(printer, "".join(texts))
    if reply in marks:
        return restore_tags(texts, marks[reply])
    # A group chat's replies share one message, as blocks or as paragraphs that start with a name.
    blocks = [[(each, reply_print(printer, each)) for each in _NEXT_SPEAKER.split(text)] for text in texts]
    if any(print_ in marks for block in blocks for _, print_ in block):
        return [_each_retagged(block, marks) for block in blocks]
    # An edited or continued reply keeps its tags, since the body still follows it.
    if reply not in take.replies and [reply] == exchange.replies[-1:]:
        resent = set(exchange.replies)
        if changed := [print_ for print_ in marks if print_ not in resent]:
            return restore_tags(texts, marks[changed[-1]])
    return restore_tags(texts)


def _each_retagged(replies: Sequence[tuple[str, int]], marks: Mapping[int, Marks]) -> str:
    return "\n\n".join(restore_tags([text], marks.get(print_, Marks()))[0] for text, print_ in replies)
