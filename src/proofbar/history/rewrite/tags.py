"""Giving tags back to a resent reply, which may be several replies joined, or one that has changed."""

import re
from collections.abc import Mapping, Sequence

from proofbar.history.match.matcher import Match
from proofbar.history.parse.fingerprints import SPEAKER
from proofbar.history.parse.texts import Reader, as_one_text
from proofbar.wire.tags import Marks, restore_tags

_NEXT_SPEAKER = re.compile(rf"\n\n(?={SPEAKER})")


def retagged(texts: Sequence[str], marks: Mapping[int, Marks], match: Match, reader: Reader) -> list[str]:
    """`marks` are those of the exchange's visible attempts, by reply."""
    reply = reader.reply(as_one_text(texts)).exact
    if reply in marks:
        return restore_tags(texts, marks[reply])
    # A group chat's replies share one message, as blocks or as paragraphs that start with a name.
    blocks = [[(each, reader.reply(each).exact) for each in _NEXT_SPEAKER.split(text)] for text in texts]
    if any(exact in marks for block in blocks for _, exact in block):
        return [_each_retagged(block, marks) for block in blocks]
    # An edited, restyled or continued reply keeps its tags, since the body still follows it.
    resent = [each.exact for each in match.exchange.replies]
    changed = [exact for exact in marks if exact not in resent]
    is_known = any(reply in attempt.replies for attempt in match.attempts())
    if changed and not is_known and reply not in resent[:-1]:
        return restore_tags(texts, marks[changed[-1]])
    return restore_tags(texts)


def _each_retagged(replies: Sequence[tuple[str, int]], marks: Mapping[int, Marks]) -> str:
    return "\n\n".join(restore_tags([text], marks.get(exact, Marks()))[0] for text, exact in replies)
