"""The note that gives back hidden turns which a summary left out."""

from collections.abc import Sequence
from itertools import groupby

from proofbar.history.rewrite.hiding import LostLine
from proofbar.history.words import HistoryWords
from proofbar.notes.quoting import inert
from proofbar.notes.tokens import estimate_tokens
from proofbar.notes.words.body import BodyWords

MOST_TOKENS = 1000
_FRAME_TOKENS, _LABEL_TOKENS = 50, 3
_MOST_MESSAGES = 60


def returned_text(lines: Sequence[LostLine], body: BodyWords, words: HistoryWords) -> str:
    labels = (words.returned_person, words.returned_agent)
    said = (labels[line.is_reply] + line.text for line in shortened(lines))
    return "\n".join([body.marker, words.returned, *said])


def shortened(lines: Sequence[LostLine]) -> list[LostLine]:
    """One line for each message. The longest are clipped until all fit. Of too many, the middle ones go."""
    messages = [
        LostLine(*whose, inert(" ".join(line.text for line in own)))
        for whose, own in groupby(lines, key=lambda line: (line.attempt, line.blackout_id, line.is_reply))
    ]
    if len(messages) > _MOST_MESSAGES:
        del messages[_MOST_MESSAGES // 2 : -_MOST_MESSAGES // 2]
    room = float(MOST_TOKENS - _FRAME_TOKENS - _LABEL_TOKENS * len(messages))
    by_size = sorted((estimate_tokens(message.text), at) for at, message in enumerate(messages))
    for done, (tokens, at) in enumerate(by_size):
        if tokens > (share := room / (len(messages) - done)):
            text = messages[at].text
            messages[at] = messages[at]._replace(
                text=text[: int(len(text) * share / tokens) - 1].rstrip() + "…"
            )
        room -= estimate_tokens(messages[at].text)
    return messages
