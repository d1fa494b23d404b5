"""One request, recognised against what is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from proofbar.history import Chat, Setting, recognise
from proofbar.history.parse.fingerprints import Fingerprinter
from proofbar.history.parse.sides import is_other_speaker
from proofbar.packs.model import Words
from proofbar.service.attempt_log import catch_up
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.record_cache import Cached
from proofbar.service.turns.scene import Scene, scene_of
from proofbar.store.tables import traffic
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.traffic import Progress
from proofbar.wire.requests import Request


@dataclass(frozen=True)
class Turn:
    ctx: Context
    agent: Agent
    words: Words
    cached: Cached
    progress: Progress
    scene: Scene
    chat: Chat
    as_agent: bool


@dataclass(frozen=True)
class Asking:
    """A request as it came."""

    ctx: Context
    agent: Agent
    request: Request
    headers: Mapping[str, str]
    cached: Cached
    quiet: bool = False
    records: bool = True
    is_over: bool = False

    def catch_up(self) -> Progress:
        with self.ctx.store.read() as tx:
            progress = traffic.progress_of(tx, self.agent.id)
            catch_up(self.cached, tx, self.agent.id, progress)
        return progress

    def recognise(self, progress: Progress) -> Turn:
        ctx, agent, records = self.ctx, self.agent, self.cached.records
        pack = ctx.packs.get(agent.pack)
        words = pack.words_in(agent.language)
        scene = scene_of(ctx, agent, words)
        setting = Setting(
            fingerprinter=Fingerprinter(ctx.vault.key(f"turns of {agent.id}")),
            apps=pack.apps,
            now=scene.state.at,
            headers=self.headers,
            gaps={gap.blackout_id: gap for gap in scene.gaps},
            open_blackout=scene.open_blackout if self.records else "",
            agent_names={name.casefold() for name in (agent.name, agent.character) if name},
            summary_lines=progress.summary_lines,
            quiet=self.quiet,
            is_over=self.is_over,
        )
        chat = recognise(self.request, records, setting)
        if chat.ending.kind == "loop" and chat.ending.earlier and not chat.side_prompt:
            # A tool loop goes on under the blackouts that it began with, even after a reset.
            frozen = {gap.blackout_id: gap for gap in chat.ending.earlier.gaps}
            if frozen != setting.gaps:
                chat = recognise(self.request, records, replace(setting, gaps=frozen))
        as_agent = not is_other_speaker(self.request, agent.character, pack.apps)
        return Turn(ctx, agent, words, self.cached, progress, scene, chat, as_agent)
