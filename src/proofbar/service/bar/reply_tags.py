"""What the tags in a reply do: answer a cup in reach or, at an open bar, order, eat and pour."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from zlib import crc32

import msgspec
from sqlalchemy import Connection

from proofbar.body import actions
from proofbar.body.events import Drank
from proofbar.body.model import Held
from proofbar.body.state import State, state_at
from proofbar.history.parse.letters import letters_of
from proofbar.notes.quoting import filled, inert, quote
from proofbar.packs import catalogue, pouring
from proofbar.packs.catalogue import Found, sort_of
from proofbar.packs.model import Pack, in_language
from proofbar.packs.names import search_key
from proofbar.service.bar import drinking, ledger, links, menu, treats
from proofbar.service.bar.ledger import Book
from proofbar.service.bar.reach import cup_meant, taken_for
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id
from proofbar.store.tables import ledger as entries
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.ledger import Entry, Story
from proofbar.wire.replies import ToolCall
from proofbar.wire.tags import Action, Attributes, Choice, Showing

MOST_SERVINGS = 3
"""For one tag, as in "three beers"."""
_MOST_TASTES_TOLD = 2
_TASTE_TOLD_FOR = timedelta(hours=3)
_TOOLS_FOR_A_CUP = ("proof_sip", "proof_drink_link", "proof_reject_link")


class _Ordering(msgspec.Struct):
    name: str = msgspec.field(name="drinkId")


@dataclass(frozen=True)
class Menu:
    """Turns the names in one reply's tags into ids, so that the model's words go no further."""

    ctx: Context
    agent: Agent
    pack: Pack
    cups: Sequence[Held]
    """Those in reach when the reply was asked for, the likeliest last."""
    nonce: str
    _names: list[str] = field(default_factory=list)
    """Those that a kind has stood in for, so that two different ones both count."""

    def look_up(self, action: Action, given: Attributes) -> Choice | None:
        eating = action == "eat"
        found = catalogue.find(self.pack, given.name, given.kind, eating=eating)
        # A count that is no number still meant less than all of it.
        mouths = 1 if given.mouths == 0 else given.mouths or pouring.mouths_asked(self.pack, found)
        kind = catalogue.find(self.pack, "", given.kind, eating=eating)
        choice = Choice(action, mouths, sort=kind.item.id if kind else "")
        if action != "pour" and (held := cup_meant(self.pack, self.cups, given.name, found)):
            return replace(choice, cup=held.offer_id, name=inert(held.cup.name))
        if given.may_be_prose and self.cups and action != "pour" and not found:
            return choice
        if action == "decline" or not self.agent.open_bar:
            return None
        if found is None:
            return Choice(action, unknown=True)
        name = inert(in_language(self.pack.serving(found.item).name, self.agent.language))
        choice = replace(choice, item=found.item.key, name=name, iced=found.iced)
        if found.item.section == "kinds":
            self._names.append(search_key(given.name))
            choice = replace(choice, variant=self._names.index(self._names[-1]))
        if action == "pour":
            link_id = f"{self.nonce}{crc32(choice.item.encode(), choice.variant):x}"
            return replace(choice, mouths=None, cup=link_id)
        # Six dumplings are one plate.
        is_one = mouths or sort_of(self.pack, found.item) == "food"
        return replace(choice, count=1 if is_one else min(found.count, MOST_SERVINGS))

    def link_to(self, pour: Choice) -> str:
        text = filled(self.pack.words_in(self.agent.language).table.for_you, name=pour.name)
        return f"[{text}]({links.url_of(self.ctx, pour.cup)})"


def showing(ctx: Context, agent: Agent, state: State, *, taught: bool, obeyed: bool) -> Showing | None:
    """How to read a reply's tags, or None when the model has no reason to write any.

    `taught` means that the request holds a tag, or a note that teaches one. Tags are not `obeyed` in a side
    request or another speaker's reply.
    """
    cups = _likeliest_last(state)
    may_choose = obeyed and bool(cups or agent.open_bar)
    if not (taught or agent.open_bar or may_choose or (obeyed and agent.voice != "off")):
        return None
    words = ctx.words_for(agent)
    voice, takes = words.voice, may_choose and not state.cannot_drink
    declined = voice.declined if may_choose else voice.silent
    return Showing(
        # With the voice off, a stray aside is still the model's text: a quote loses none of it.
        style="details" if agent.voice == "details" else "quote",
        label=agent.voice_label or voice.label,
        drank=voice.drank if takes else declined,
        ate=words.table.ate if takes else declined,
        declined=declined,
        silent=voice.silent,
        menu=Menu(ctx, agent, menu.pack_of(ctx, agent), cups, new_id()) if may_choose else None,
        obeyed=obeyed,
    )


def obey(
    ctx: Context,
    agent: Agent,
    choices: Sequence[Choice],
    asked_at: datetime,
    earlier: Sequence[int] = (),
    calls: Sequence[ToolCall] = (),
) -> tuple[int, ...]:
    """The ledger entries that a reply's choices make.

    `earlier` are those that its turn has made so far, and `calls` the tools that it calls beside its tags.
    """
    if calls:
        choices = _not_left_to_a_tool(menu.pack_of(ctx, agent), choices, calls)
    with ledger.opened(ctx, agent) as book:
        first = book.seq + 1
        made = [entry for seq in earlier if (entry := entries.numbered(book.tx, agent.id, seq))]
        # An app that runs tools from the reply's text makes no call that the gateway can see.
        made += [entry for entry in ledger.tool_entries(ctx, agent, asked_at) if entry.at > asked_at]
        answered = {entry.offer_id for entry in made if entry.source == "tool"}
        had = {(entry.kind, taken_for(entry.story.poured.cup)) for entry in made if entry.story}
        tool_answered, state = bool(answered), state_at(book.body, book.now)
        for choice in choices:
            if choice.unknown:
                book.remark("unknown", "tag")
            elif not choice.answers_a_cup:
                if ("poured" if choice.kind == "pour" else "drank", choice.item) not in had:
                    _serve(ctx, book, choice)
            elif choice.cup or not tool_answered:
                offer_id = choice.cup or _cup_shown(book, state, choice, asked_at)
                if offer_id and offer_id not in answered:
                    answered.add(offer_id)
                    _answer(ctx, book, choice, offer_id)
        return tuple(range(first, book.seq + 1))


def outcome(ctx: Context, agent: Agent, seqs: Sequence[int]) -> list[str]:
    """What the next note says of these entries. A handed cup's taste was told with the cup."""
    words = ctx.words_for(agent)
    tastes, misses = {}, []
    with ctx.store.read() as tx:
        for entry in filter(None, (entries.numbered(tx, agent.id, seq) for seq in seqs)):
            name = quote(entry.story.poured.cup_in(agent.language).name, words.body) if entry.story else ""
            if entry.kind in ("unknown", "refused"):
                misses.append(filled(words.table.refused, name=name) if name else words.table.unknown)
            elif (
                ctx.now() - entry.at < _TASTE_TOLD_FOR
                and entry.source == "tag"
                and (taste := _untold_taste(tx, agent, entry))
            ):
                tastes[name] = filled(words.table.tasted, name=name, taste=taste)
    return [*list(tastes.values())[:_MOST_TASTES_TOLD], *dict.fromkeys(misses)]


def _untold_taste(tx: Connection, agent: Agent, entry: Entry) -> str:
    """That of a cup which was never handed, or of a last mouthful. A renamed cup keeps its secret."""
    drank, story = entry.event, entry.story
    if not (isinstance(drank, Drank) and story and story.result):
        return ""
    is_first = entries.of_cup(tx, agent.id, drank.offer_id)[0].seq == entry.seq
    is_last = not drank.remaining and drank.taken_before and not story.poured.named_by_owner
    return str(story.result["projection"]["flavorDescription"]) if is_first or is_last else ""


def acts_on_a_cup(call: ToolCall) -> bool:
    return _is_call_of(call, "proof_drink", "proof_pour", *_TOOLS_FOR_A_CUP)


def _is_call_of(call: ToolCall, *tools: str) -> bool:
    """Apps put their own prefixes, suffixes and capitals on a tool's name."""
    return any(letters_of(tool) in letters_of(call.name) for tool in tools)


def _not_left_to_a_tool(pack: Pack, choices: Sequence[Choice], calls: Sequence[ToolCall]) -> list[Choice]:
    answers_a_cup = any(_is_call_of(call, *_TOOLS_FOR_A_CUP) for call in calls)
    ordered = set()
    for call in calls:
        if _is_call_of(call, "proof_drink", "proof_pour"):
            with suppress(msgspec.DecodeError):
                name = msgspec.json.decode(call.arguments, type=_Ordering).name
                if found := catalogue.find(pack, name):
                    ordered.add((_is_call_of(call, "proof_pour"), found.item.key))

    def is_left(choice: Choice) -> bool:
        named = catalogue.find(pack, choice.name) if choice.answers_a_cup else None
        key = named.item.key if named else choice.item
        return (answers_a_cup and choice.answers_a_cup) or (choice.kind == "pour", key) in ordered

    return [choice for choice in choices if not is_left(choice)]


def _likeliest_last(state: State) -> list[Held]:
    return [*state.cups_on_bar, *filter(None, [state.cup_in_hand]), *state.offers]


def _cup_shown(book: Book, state: State, choice: Choice, asked_at: datetime) -> str | None:
    """A tag with no name answers the cup that the note has just shown, rather than one already in hand.

    One that was handed while the reply was being written has not been shown.
    """
    cups = [
        held
        for held in _likeliest_last(state)
        if held.taken or entries.of_cup(book.tx, book.agent.id, held.offer_id)[0].at <= asked_at
    ]
    dishes = [held for held in cups if held.cup.eaten and choice.kind == "eat"]
    return (dishes or cups)[-1].offer_id if cups else None


def _answer(ctx: Context, book: Book, choice: Choice, offer_id: str) -> None:
    with suppress(actions.Refused):
        if choice.kind == "decline":
            drinking.turn_down(ctx, book, offer_id, "tag")
        else:
            drank = actions.sip(book.body, book.now, offer_id, mouths=choice.mouths, chance=ctx.chance())
            drinking.swallow(ctx, book, drank, drinking.poured_of(ctx, book.agent, offer_id), "tag")


def _serve(ctx: Context, book: Book, choice: Choice) -> None:
    pack = menu.pack_of(ctx, book.agent)
    if (item := pack.item(choice.item)) is None:
        book.remark("unknown", "tag")
        return
    poured = pouring.serve(pack, Found(item, iced=choice.iced))
    if choice.kind == "eat" and item.section == "ingredients" and not poured.cup.alcohol:
        # The bar's honey or cream, which would otherwise be told as a cup.
        poured = replace(poured, cup=replace(poured.cup, verb="spoon"))
    if choice.kind == "pour":
        treats.pour(ctx, book, choice.cup, poured, "tag")
        return
    try:
        for _ in range(choice.count):
            drinking.start(ctx, book, new_id(), poured, choice.mouths, (), "tag")
    except actions.Refused:
        book.remark("refused", "tag", story=Story(poured))
