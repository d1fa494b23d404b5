"""One request through the gateway: read it, prepare it, send it on, and answer or say why not."""

import asyncio
import contextlib
import dataclasses
import logging
import traceback
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import aiohttp
from yarl import URL

from proofbar.gateway import caller as callers
from proofbar.gateway import headers
from proofbar.gateway.answers import Answer
from proofbar.gateway.bodies import read_body
from proofbar.gateway.budget import (
    FREE_BYTES,
    MOST_TEXT_BYTES,
    WAIT_SECONDS,
    Budget,
    Claim,
    check_values,
    crowded,
)
from proofbar.gateway.caller import Caller
from proofbar.gateway.routes import MODELS, Target, take_key_from_query, target_of
from proofbar.refusal import Refusal
from proofbar.service import turns
from proofbar.service.agents import arrivals, keys
from proofbar.service.runtime import faults
from proofbar.service.runtime.context import Context
from proofbar.service.upstream import calls, failures, models, routing
from proofbar.store.tables.agents import Agent
from proofbar.store.tables.keys import Holder
from proofbar.wire.errors import Error
from proofbar.wire.registry import protocol_at, protocol_of_client
from proofbar.wire.replies import Reply
from proofbar.wire.replies.shapes import encode
from proofbar.wire.requests.envelopes import model_in, within

log = logging.getLogger("proofbar.gateway")

_LAST_WORDS_SECONDS = 2
_REPLACED = (b"content-type", b"location")


@dataclass(frozen=True)
class Shared:
    ctx: Context
    connections: calls.Connections
    budget: Budget
    threads: Executor
    large_thread: Executor
    """Editing a body copies it, so the large ones take turns."""


@dataclass(slots=True)
class _Outgoing:
    url: URL
    base: str
    """The provider's address as it is stored."""
    headers: dict[str, str]
    body: bytes
    turn: turns.Prepared | None
    stored_key: str | None


class Exchange:
    def __init__(self, shared: Shared, caller: Caller) -> None:
        self._shared, self._ctx, self._caller = shared, shared.ctx, caller
        self._claim = Claim(shared.budget)
        self._query = take_key_from_query(caller.scope, caller.headers)
        self._protocol = protocol_of_client(caller.headers)
        self._agent: Agent | None = None
        self._holder: Holder | None = None
        self._answer: Answer | None = None
        self._failure: Refusal | None = None
        self._replied = False
        self._ticket: turns.Ticket | None = None
        """Held until its reply or its failure is recorded."""

    async def run(self) -> None:
        try:
            try:
                async with self._caller.deadline:
                    await self._relay()
            finally:
                self._caller.stop_waiting()
                self._claim.shrink(0)
        except (Exception, asyncio.CancelledError) as error:
            refusal = self._refusal_for(error)
            # The frames hold the body, in a cycle that would keep it until the next full collection.
            traceback.clear_frames(error.__traceback__)
            if not (self._caller.left or isinstance(error, asyncio.CancelledError)):
                self._failure = refusal
            await self._fail(refusal)
        if self._holder:
            await self._note_use(self._holder)

    async def _note_use(self, holder: Holder) -> None:
        """For the list of keys and the Connect page, once the client has its answer."""
        failure, submit = self._failure, self._shared.threads.submit
        if keys.use_is_news(holder):
            await asyncio.wrap_future(submit(keys.note_use, self._ctx, holder))
        if (failure or self._replied) and arrivals.is_news(holder, failure):
            await asyncio.wrap_future(submit(arrivals.note, self._ctx, holder, failure))

    async def _relay(self) -> None:
        caller, target = self._caller, target_of(self._caller.scope, self._caller.headers)
        self._protocol = target.protocol
        if caller.headers.get("upgrade", "").lower() == "websocket":
            raise Refusal(
                "upgrade_required",
                "WebSockets are not relayed. Use HTTP.",
                "网关不转发 WebSocket，请改用 HTTP。",
            )
        if target.path == MODELS and caller.method == "GET" and await self._list_models():
            return
        outgoing = await self._receive(target)
        async with await self._send(outgoing) as response:
            self._answer = answer = Answer(response, caller, outgoing.stored_key)
            calls.refuse_redirect(response)
            turn = outgoing.turn
            if not response.ok:
                self._failure = failures.refused(response.url, response.status)
                await self._record_failure(sent=True)
                await answer.pass_error(partial(_mismatch, target, outgoing))
            elif turn and turn.ticket:
                record = partial(self._record, response.url, partial(turns.finish, self._ctx, turn.ticket))
                await answer.pass_reply(target.protocol, turn.tags, record)
            else:
                await answer.pass_plainly()
                self._replied = target.chat is not None

    async def _list_models(self) -> bool:
        """False where one provider's own list will do, so that it passes untouched."""
        agent = await self._admit()
        if not agent.routes:
            return False
        self._caller.stop_waiting()
        listed = self._protocol.models.write(await models.joined_models(self._ctx, agent))
        await self._caller.answer(200, [(b"content-type", b"application/json")], encode(listed))
        return True

    async def _receive(self, target: Target) -> _Outgoing:
        body = await read_body(self._caller, self._claim, self._admit)
        self._caller.watch_for_leaving()
        self._caller.wait_at_most(WAIT_SECONDS, crowded)
        threads = self._shared.large_thread if len(body) > MOST_TEXT_BYTES else self._shared.threads
        return await asyncio.wrap_future(threads.submit(self._prepare, target, body))

    async def _admit(self) -> Agent:
        if self._agent:
            return self._agent
        return await asyncio.wrap_future(self._shared.threads.submit(self._authenticate))

    def _authenticate(self) -> Agent:
        key = headers.agent_key(self._caller.headers)
        if (holder := keys.holder_of(self._ctx, key)) is None:
            arrivals.note_unknown_key(self._ctx, key)
            raise keys.unknown_key()
        self._holder, self._agent = holder, holder.agent
        return self._agent

    def _prepare(self, target: Target, body: bytes) -> _Outgoing:
        # Read anew, since a large body may have taken minutes to arrive.
        agent, given = self._authenticate(), self._caller.headers
        protocol, chat = target.protocol, target.chat
        if chat:
            check_values(body)
        model = target.model or model_in(body)
        chosen = routing.upstream_for(agent, model)
        provider = routing.speaking(chosen, protocol, target.version)
        stored = calls.stored_key(self._ctx, provider)
        # Apart from chats, a provider that has one protocol of its own wants that one's key headers.
        keyed_as = protocol if chat else protocol_at(provider.url, otherwise=protocol)
        key = headers.credentials(given, stored, provider, keyed_as)
        url, sent = calls.url_of(provider, target.path, self._query), headers.passed_upstream(given) | key
        outgoing = _Outgoing(url, chosen.url, sent, body, None, stored)

        def edit(request: bytes) -> bytes:
            served = dataclasses.replace(agent, upstream=provider) if agent.routes else agent
            records = bool(chat and chat.records)
            turn = turns.prepare(
                self._ctx, served, protocol, request, given, quiet=target.quiet, records=records
            )
            outgoing.turn, self._ticket = dataclasses.replace(turn, body=b""), turn.ticket
            return protocol.repair(turn.body, model, provider.url)

        if chat:
            outgoing.body = within(body, chat.envelope, edit)
        return outgoing

    async def _send(self, outgoing: _Outgoing) -> aiohttp.ClientResponse:
        """The body is let go as it leaves: an answer may stream for minutes."""
        silent = partial(failures.silent, outgoing.url, callers.SILENCE_SECONDS)
        self._caller.wait_at_most(callers.SILENCE_SECONDS, silent)
        body: bytes | AsyncIterator[bytes]
        if len(outgoing.body) > FREE_BYTES:
            outgoing.headers["content-length"] = str(len(outgoing.body))
            body = self._in_parts(memoryview(outgoing.body), silent)
        else:
            body = outgoing.body
            self._claim.shrink(0)
        outgoing.body = b""
        return await self._shared.connections.send(
            self._caller.method, outgoing.url, outgoing.headers.items(), body
        )

    async def _in_parts(self, body: memoryview, silent: Callable[[], Refusal]) -> AsyncIterator[bytes]:
        for start in range(0, len(body), FREE_BYTES):
            self._caller.wait_at_most(callers.SILENCE_SECONDS, silent)
            yield bytes(body[start : start + FREE_BYTES])
        self._claim.shrink(0)

    async def _record(self, url: URL, finish: Callable[[Reply], None], reply: Reply) -> None:
        self._replied, self._ticket = True, None
        if reply.outcome == "errored":
            self._failure = failures.refused(url, 200)
        # A client that leaves now has still seen the reply.
        await asyncio.shield(asyncio.wrap_future(self._shared.threads.submit(finish, reply)))

    async def _record_failure(self, *, sent: bool) -> None:
        """Before the client hears of it, so that the reply that stays on screen has its drink again."""
        if ticket := self._ticket:
            self._ticket, fail = None, partial(turns.fail, self._ctx, ticket, sent=sent)
            await asyncio.shield(asyncio.wrap_future(self._shared.threads.submit(fail)))

    def _refusal_for(self, error: BaseException) -> Refusal:
        if isinstance(error, TimeoutError) and self._caller.deadline.expired():
            return self._caller.overdue()
        if isinstance(error, asyncio.CancelledError):
            return Refusal(
                "unavailable", "The server is shutting down. Try again shortly.", "服务正在关闭，请稍后重试。"
            )
        return faults.refusal_for(error)

    async def _fail(self, refusal: Refusal) -> None:
        caller, answer, held_back = self._caller, self._answer, b""
        try:
            held_back = await answer.break_off() if answer else b""
            await self._record_failure(sent=answer is not None or caller.left or refusal.status == 504)
        except Exception as fault:
            log.warning("A broken reply was not recorded (%s).", type(fault).__name__)
        if caller.left:
            return
        if refusal.status >= 500:
            log.warning("Agent %s: %s", self._agent.id if self._agent else "unknown", refusal.message())
        error = Error(refusal.status, refusal.code, f"Proofbar: {self._in_words(refusal)}")
        # A client that has stopped reading is not waited for.
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WORDS_SECONDS):
                if not caller.answered:
                    kept = [pair for pair in answer.headers if pair[0] not in _REPLACED] if answer else []
                    kept.append((b"content-type", b"application/json"))
                    await caller.answer(refusal.status, kept, self._protocol.errors.body(error))
                elif answer and answer.takes_error_event:
                    # The response stays unfinished, so even a client that ignores the event sees a failure.
                    await caller.write(held_back + self._protocol.errors.event(error))

    def _in_words(self, refusal: Refusal) -> str:
        language = self._agent.language if self._agent else self._caller.headers.get("accept-language", "*")
        return (
            refusal.message(language) if language != "*" else f"{refusal.message()} / {refusal.message('zh')}"
        )


def _mismatch(target: Target, outgoing: _Outgoing, status: int, said: str) -> Refusal | None:
    is_turn = target.chat and target.chat.records
    return failures.mismatch(outgoing.url, outgoing.base, target.protocol, status, said) if is_turn else None
