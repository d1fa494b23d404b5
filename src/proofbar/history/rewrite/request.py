"""All the changes to one request: hidden turns out, copies masked, notes and tags in, and reasoning valid."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from msgspec import Raw

from proofbar.history.attempt import Attempt
from proofbar.history.chat import Chat
from proofbar.history.match.matcher import Match
from proofbar.history.note import Note
from proofbar.history.parse.fingerprints import mix
from proofbar.history.rewrite.changes import Changes, outside
from proofbar.history.rewrite.copies import Copies, Leftover
from proofbar.history.rewrite.hiding import LostLine, Walk
from proofbar.history.rewrite.tags import retagged
from proofbar.history.words import HistoryWords
from proofbar.wire.requests import Edit
from proofbar.wire.tags import FOLD_SIGN, Marks, restore_tags


@dataclass(frozen=True)
class Plan:
    words: HistoryWords
    attempt: Attempt | None = None
    """The one being made, which is never hidden. None for a request that is no turn."""
    as_agent: bool = True
    """Another speaker in a group chat gets no notes or tags, and none of the agent's memories."""
    notes: Mapping[int, Note] = field(default_factory=dict)
    """Those to replay, by attempt."""
    returned: tuple[int, str] | None = None
    """The item that holds a summary, and a note with the turns that it left out."""


@dataclass(frozen=True)
class Rewritten:
    edits: dict[int, Edit]
    fields: dict[str, Raw]
    """A masked system prompt, where that stands outside the messages."""
    view: int
    added: list[str]
    markers: list[str]
    lost: list[LostLine]
    hidden_items: set[int]
    seen: list[tuple[int, ...]]
    """The clauses that the model was given outside any recorded attempt. Empty while nothing is hidden."""
    leftover: Leftover | None


def rewrite(chat: Chat, plan: Plan) -> Rewritten:
    matches, continuation, current = chat.matches, None, plan.attempt
    if current and matches and chat.ending.kind == "continuation":
        continuation = current
    elif current and matches and not matches[-1].shares:
        matches = [*matches[:-1], Match(matches[-1].exchange, current)]
    changes, as_agent = Changes(chat.items), plan.as_agent and not chat.is_a_copy
    walk = Walk(chat, changes, plan.words, plan.notes if as_agent else {}, as_agent)
    if plan.returned:
        _add_returned(walk, *plan.returned)
    walk.through(matches, continuation)
    copies = Copies(walk, current)
    if chat.setting.gaps and not (chat.side_prompt and chat.side_prompt.translates):
        copies.mask()
    edits = changes.edits()
    if as_agent:
        _restore_tags(chat, matches, edits)
    view = _drop_stale_reasoning(chat, matches, plan, changes, edits)
    if chat.transcript:
        edits = outside(chat.transcript, chat.request.items, edits)
    lost, seen = walk.lost + copies.lost, copies.seen
    return Rewritten(
        edits, copies.fields, view, walk.added, walk.markers, lost, walk.hidden_items, seen, copies.leftover
    )


def _add_returned(walk: Walk, summary_at: int, text: str) -> None:
    """It follows the first message from the summary on, so that it keeps its place from turn to turn."""
    for match in walk.chat.matches:
        spans = [span for span in match.exchange.message if span.item >= summary_at]
        if spans and not (match.attempt and match.attempt.id in walk.chat.hidden):
            walk.added.append(text)
            walk.changes.insert([s for s in spans if s.item == spans[0].item][-1], text, before=False)
            return


def _restore_tags(chat: Chat, matches: list[Match], edits: dict[int, Edit]) -> None:
    marked: dict[int, tuple[dict[int, Marks], Match]] = {}
    for match in matches:
        if match.attempt and (match.attempt.marks or match.shares):
            marks = {
                reply: tags for a in match.attempts() if a.id not in chat.hidden for reply, tags in a.marks
            }
            marked |= dict.fromkeys(match.exchange.answer, (marks, match)) if marks else {}
    folded = (index for index, item in enumerate(chat.items) for text in item.texts if FOLD_SIGN in text)
    for index in {*marked, *folded}:
        texts, edit = chat.items[index].texts, edits.get(index)
        if chat.items[index].role != "assistant" or (edit and edit.drop):
            continue
        if edit:
            texts = [edit.texts.get(part, text) for part, text in enumerate(texts)]
        restored = (
            retagged(texts, *marked[index], chat.matcher.reader) if index in marked else restore_tags(texts)
        )
        if changed := {part: text for part, text in enumerate(restored) if text != texts[part]}:
            edits.setdefault(index, Edit()).texts |= changed


def _drop_stale_reasoning(
    chat: Chat, matches: list[Match], plan: Plan, changes: Changes, edits: dict[int, Edit]
) -> int:
    """Take out reasoning that was signed under another view of the history. Gives this request's view."""
    of, view, dropping = chat.matcher.reader.fingerprinter.of, 0, False
    written = sorted(changes.written, key=lambda each: each[0])[::-1]
    any_signed = any(item.has_signed_reasoning for item in chat.items)
    owners = dict(_answer_owners(matches)) if any_signed else {}
    for index, item in enumerate(chat.items) if any_signed else ():
        while written and written[-1][0] < index:
            view = mix(view, of(written.pop()[1].encode(errors="surrogatepass")))
        if item.role != "assistant":
            dropping = False
        elif item.has_signed_reasoning or dropping:
            dropping = _is_stale(owners.get(index), view, chat, plan)
            if dropping:
                edits.setdefault(index, Edit()).drop_reasoning = True
    for _, text in reversed(written):
        view = mix(view, of(text.encode(errors="surrogatepass")))
    return view


def _answer_owners(matches: list[Match]) -> Iterator[tuple[int, Attempt | None]]:
    for match in matches:
        yield from ((index, match.attempt) for index in match.exchange.answer)
        yield from ((share.item, share.attempt) for share in match.shares)


def _is_stale(owner: Attempt | None, view: int, chat: Chat, plan: Plan) -> bool:
    if owner is None:
        return view != 0 or chat.matcher.records.is_partial
    if plan.attempt and owner.id == plan.attempt.id:
        # Providers insist on the reasoning of the loop in progress, and only an erasure spoils it.
        return owner.view != view and any(note.erased for note in plan.notes.values())
    return owner.view != view
