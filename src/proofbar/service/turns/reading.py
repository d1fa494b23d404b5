"""One request, read against what is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection

from proofbar.history.clues import Clue
from proofbar.history.editing import Editor
from proofbar.history.matching import Search
from proofbar.history.opening import Moment
from proofbar.history.past import RECENT_EXCHANGES, Past, Terms
from proofbar.history.pieces import Cutter, Piece
from proofbar.history.prints import Printer, mix
from proofbar.history.recognising import Chat, recognise, recognise_after
from proofbar.history.sides import conversation_of, is_other_speaker
from proofbar.history.takes import Gap, Memory, Take
from proofbar.history.transcripts import echoes_in
from proofbar.history.words import Apps
from proofbar.packs.model import Pack, Words
from proofbar.service.runtime.context import Context
from proofbar.service.turns.scene import Scene, scene_of
from proofbar.store.tables import traffic, turns
from proofbar.store.tables.agents import Agent
from proofbar.wire.requests import Request, read_request


@dataclass
class Reading:
    ctx: Context
    tx: Connection
    agent: Agent
    request: Request
    words: Words
    now: datetime
    cutter: Cutter
    finder: turns.Finder
    memory: Memory
    scene: Scene
    chat_id: int
    as_agent: bool
    apps: Apps
    past: Past | None = None
    """What the request was read without, for as long as that will do."""

    @property
    def printer(self) -> Printer:
        return self.cutter.printer

    @property
    def held_clue(self) -> int:
        """What stands for the history that the provider holds, or 0."""
        reference = self.request.follows or self.request.conversation
        return Clue.HELD.of(self.printer.of_text(reference)) if reference else 0

    def held(self) -> Take | None:
        takes = self.finder([self.held_clue]).get(self.held_clue) if self.held_clue else None
        return takes[-1] if takes else None

    def search(self, gaps: Sequence[Gap]) -> Search:
        return Search(self.cutter, self.finder, self.memory, {gap.window for gap in gaps}, self.chat_id)

    def terms(self, gaps: Sequence[Gap]) -> Terms:
        return Terms(tuple(gaps), frozenset(self.memory.moving), self.as_agent, self.words.history, self.apps)

    def echoes(self, gaps: Sequence[Gap]) -> list[Piece]:
        return list(echoes_in(self.request.items, self.apps.echoes.values())) if gaps else []

    def recognise(self, gaps: Sequence[Gap]) -> Chat | None:
        if self.past:
            if chat := self._recognise_after(self.past, gaps):
                return chat
            self.ctx.pasts.drop(self.agent.id, self.request.format, self.past)
            self.request, self.past = read_request(self.request.format, self.request.body), None
            self.cutter = _cutter(self.request, self.printer, self.apps)
        held = self.held()
        before = self.held_clue and mix(self.held_clue, held.turn if held else 0)
        return recognise(
            self.search(gaps), Moment(self.now, self.scene.open_window), held=held, before=before
        )

    def _recognise_after(self, past: Past, gaps: Sequence[Gap]) -> Chat | None:
        if self.request.held or past.terms != self.terms(gaps) or self.echoes(gaps):
            return None
        if self.finder.checksum(past.wholes) != past.checksum:
            return None
        memory = self.memory
        trial = replace(
            memory, moving=dict(memory.moving), shed=dict(memory.shed), strays=dict(memory.strays)
        )
        search = Search(self.cutter, self.finder, trial, {gap.window for gap in gaps}, self.chat_id)
        if (chat := recognise_after(past, search, Moment(self.now, self.scene.open_window))) is None:
            return None
        opening = chat.opening
        if opening.kind == "loop" and opening.earlier and opening.earlier.gaps != past.terms.gaps:
            return None
        memory.shed, memory.strays = trial.shed, trial.strays
        return chat

    def frozen(self, chat: Chat) -> tuple[Chat, Sequence[Gap]]:
        """A tool loop goes on under the blackouts that it began with, even after a reset."""
        take = chat.opening.earlier
        if take is None or chat.opening.kind != "loop":
            return chat, self.scene.gaps
        if {gap.window for gap in take.gaps} != {gap.window for gap in self.scene.gaps}:
            chat = self.recognise(take.gaps) or chat
        return chat, take.gaps

    def edit_history(self, chat: Chat, gaps: Sequence[Gap], open_turn: int) -> Editor:
        """Edit all but the answers of the last exchange, which a new note would come before."""
        by_window = {gap.window: gap for gap in gaps}
        in_loop = chat.opening.kind == "loop"
        editor = Editor(self.search(gaps), by_window, self.words.history, open_turn, in_loop, self.as_agent)
        if chat.past:
            editor.resume(chat.past.progress)
        else:
            editor.cut_echoes(self.echoes(gaps))
        editor.walk(chat.exchanges[bool(chat.past) : -RECENT_EXCHANGES])
        editor.mark()
        editor.walk(chat.exchanges[-RECENT_EXCHANGES:-1])
        editor.ask(chat.exchanges[-1])
        return editor


def read(
    ctx: Context,
    tx: Connection,
    agent: Agent,
    pack: Pack,
    request: Request,
    headers: Mapping[str, str],
    past: Past | None = None,
) -> Reading:
    printer = Printer(ctx.vault.key(f"turns of {agent.id}"))
    words, now, conversation = pack.words_in(agent.language), ctx.now(), conversation_of(headers)
    return Reading(
        ctx=ctx,
        tx=tx,
        agent=agent,
        request=request,
        words=words,
        now=now,
        cutter=_cutter(request, printer, pack.apps),
        finder=turns.Finder(tx, agent.id),
        memory=traffic.memory_of(tx, agent.id),
        scene=scene_of(ctx, agent, words, now),
        chat_id=printer.of_text(conversation) if conversation else 0,
        as_agent=not is_other_speaker(request, agent.character, pack.apps),
        apps=pack.apps,
        past=past,
    )


def _cutter(request: Request, printer: Printer, apps: Apps) -> Cutter:
    return Cutter(request.items, printer, apps.wrappers, apps.speakers.values())
