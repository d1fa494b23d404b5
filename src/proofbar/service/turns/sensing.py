"""Handing the person's newest words to the parser, once for each message."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from proofbar.history.parse.exchanges import text_of
from proofbar.person.parser.speakers import names_a_speaker
from proofbar.service.person.sensing import sense
from proofbar.service.person.strangers import withdraw_if_now_a_group
from proofbar.service.turns.turn import Turn
from proofbar.wire.requests.model import Item


def sense_message(turn: Turn) -> bool:
    """Whether stored notes have changed.

    An edit is read for its new lines, so it never extends what was said.
    """
    chat, ending, items = turn.chat, turn.chat.ending, turn.chat.items
    if not turn.agent.person or chat.is_flat or ending.kind not in ("new", "edit"):
        return False
    known = ending.earlier.user_lines if ending.earlier else ()
    new = [span for span in ending.own if span.line.kind != "file" and not span.line.among(known)]
    if not new:
        return False
    last, name = new[-1].item, items[new[-1].item].name
    texts = ((span, text_of(items, span)) for span in chat.matches[-1].exchange.message)
    chosen = set(new)
    text = "\n".join(
        line
        for span, line in texts
        if items[span.item].name == name and (span in chosen or names_a_speaker(line))
    )
    before = items[:last]
    since_reply = takewhile(lambda each: each.role != "assistant", reversed(before))
    unanswered = 1 + sum(each.role == "user" for each in since_reply)
    messages = _user_messages(items[: last + 1])
    changed = withdraw_if_now_a_group(turn.ctx, turn.agent.person, messages, unanswered)
    ref = f"{turn.agent.id}:{turn.progress.last_attempt + 1}:{new[0].line.fingerprint}"
    sense(turn.ctx, turn.agent, text, ref, name=name, earlier=_user_messages(before))
    return changed


def _user_messages(items: Sequence[Item]) -> Iterator[tuple[str, str]]:
    return ((each.name, "\n".join(each.texts)) for each in reversed(items) if each.role == "user")
