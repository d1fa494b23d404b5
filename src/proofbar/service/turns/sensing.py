"""Handing the person's newest words to the parser, once for each message."""

from proofbar.history.parse.exchanges import text_of
from proofbar.person.parser.speakers import names_a_speaker
from proofbar.service.person.sensing import sense
from proofbar.service.turns.turn import Turn


def sense_message(turn: Turn) -> None:
    """An edit is read for its new lines, so it never extends what was said."""
    chat, ending, items = turn.chat, turn.chat.ending, turn.chat.items
    if not turn.agent.person or ending.kind not in ("new", "edit"):
        return
    known = ending.earlier.user_lines if ending.earlier else ()
    new = [span for span in ending.own if span.line.kind != "file" and not span.line.among(known)]
    if not new:
        return
    last, name = new[-1].item, items[new[-1].item].name
    texts = ((span, text_of(items, span)) for span in chat.matches[-1].exchange.message)
    chosen = set(new)
    lines = [
        text
        for span, text in texts
        if items[span.item].name == name and (span in chosen or names_a_speaker(text))
    ]
    earlier = ((each.name, "\n".join(each.texts)) for each in reversed(items[:last]) if each.role == "user")
    ref = f"{turn.agent.id}:{turn.progress.last_attempt + 1}:{new[0].line.fingerprint}"
    sense(turn.ctx, turn.agent, "\n".join(lines), ref, name=name, earlier=earlier)
