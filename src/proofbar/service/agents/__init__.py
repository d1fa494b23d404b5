"""Adding, changing and recognising agents."""

import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

import msgspec
from sqlalchemy import Connection

from proofbar.body.figures import LIFELIKE_PACE, Sensitivity, Tuning
from proofbar.refusal import Refusal
from proofbar.service.addresses import clean_url, is_exposed, upstream_base
from proofbar.service.agents.forms import (
    AgentForm,
    AgentShown,
    UpstreamForm,
    UpstreamShown,
    WebhookForm,
    WebhookShown,
)
from proofbar.service.bar import ledger
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.vault import new_id, new_token
from proofbar.store.database import lock_name
from proofbar.store.tables import agents, oauth, preferences, turns
from proofbar.store.tables.agents import Agent, Upstream, Webhook

PASS_LIFE = timedelta(hours=2)
MOST_EXTRA_BYTES = 64 << 10
MOST_EXTRA_LEVELS = 32
_TUNING_FIELDS = {field.name for field in dataclasses.fields(Tuning)}


def key_in(headers: Mapping[str, str]) -> str | None:
    scheme, _, key = headers.get("authorization", "").strip().partition(" ")
    return (key if scheme.lower() == "bearer" else headers.get("x-api-key", "")).strip() or None


def by_key(ctx: Context, key: str) -> Agent | None:
    with ctx.store.read() as tx:
        return agents.by_key(tx, _digest(ctx, key), ctx.now())


def authenticate(ctx: Context, key: str | None) -> Agent:
    if key and (agent := by_key(ctx, key)):
        return agent
    raise Refusal(
        "unauthorized",
        "That is not a companion's key for this Proofbar. To make a new one, run: proofbar agent key",
        "Proofbar 不认识这个伙伴密钥。要生成新密钥，请运行：proofbar agent key",
    )


def get(ctx: Context, agent_id: str) -> Agent:
    with ctx.store.read() as tx:
        return _found(agents.by_id(tx, agent_id) if agent_id.isalnum() else None)


def every(ctx: Context) -> list[Agent]:
    with ctx.store.read() as tx:
        return agents.every(tx)


def oldest(ctx: Context, limit: int, after: str | None = None) -> list[Agent]:
    """`after` is the id of the last agent on the page before."""
    with ctx.store.read() as tx:
        return agents.oldest(tx, limit, get(ctx, after) if after else None)


def called(ctx: Context, name_or_id: str) -> Agent | None:
    with ctx.store.read() as tx:
        return agents.by_id(tx, name_or_id.casefold()) or agents.by_name(tx, name_or_id)


def add(ctx: Context, form: AgentForm) -> tuple[Agent, str]:
    if form.name is None:
        raise Refusal("invalid", "A companion needs a name.", "请给伙伴起个名字。", field="name")
    agent = _changed(ctx, Agent(new_id(), form.name, ctx.now()), form)
    with ctx.store.write() as tx:
        _check_name_is_free(tx, agent)
        agents.add(tx, agent)
        return agent, rotate_key(ctx, agent.id)


def add_first(ctx: Context, language: str) -> tuple[Agent, str] | None:
    """Once in a store's life, so that an agent removed on purpose stays removed."""
    with ctx.store.write() as tx:
        lock_name(tx, "first agent")
        if preferences.get(tx, "first_agent"):
            return None
        agent, key = add(ctx, AgentForm(name="伙伴" if language == "zh" else "Companion", language=language))
        preferences.put(tx, "first_agent", agent.id)
        return agent, key


def change(ctx: Context, agent_id: str, form: AgentForm) -> Agent:
    with ctx.store.write() as tx:
        before = _locked(ctx, tx, agent_id)
        agent = _changed(ctx, before, form)
        if agent.name != before.name:
            _check_name_is_free(tx, agent)
        if before.person and before.person != agent.person:
            agents.add_former_person(tx, agent.id, before.person, ctx.now() + turns.KEPT_FOR)
        agents.save(tx, agent)
        ledger.retune(ctx, agent)
        return agent


def remove(ctx: Context, agent_id: str) -> None:
    with ctx.store.write() as tx:
        agents.remove(tx, _locked(ctx, tx, agent_id).id)


def rotate_key(ctx: Context, agent_id: str) -> str:
    """A new key. Every earlier key and OAuth grant stops working."""
    key = new_token("pb_")
    with ctx.store.write() as tx:
        agents.drop_keys(tx, _locked(ctx, tx, agent_id).id)
        oauth.revoke(tx, agent_id)
        agents.add_key(tx, agent_id, _digest(ctx, key))
    return key


def issue_key(ctx: Context, agent_id: str, life: timedelta | None = None) -> str:
    """A further key, which leaves the apps already connected working."""
    key = new_token("pb_")
    with ctx.store.write() as tx:
        agent = _locked(ctx, tx, agent_id)
        agents.add_key(tx, agent.id, _digest(ctx, key), ctx.now() + life if life else None)
    return key


def withdraw_key(ctx: Context, key: str) -> None:
    with ctx.store.write() as tx:
        agents.drop_key(tx, _digest(ctx, key))


def issue_pass(ctx: Context, agent_id: str) -> str:
    """A short-lived key for the owner's browser, since the gateway accepts no cookie."""
    return issue_key(ctx, agent_id, PASS_LIFE)


def tools_used_at(ctx: Context, agent_id: str) -> datetime | None:
    with ctx.store.read() as tx:
        return agents.tools_used_at(tx, agent_id)


def any_uses_tools(ctx: Context) -> bool:
    with ctx.store.read() as tx:
        return agents.any_uses_tools(tx)


def shown(agent: Agent) -> AgentShown:
    upstream, webhook = agent.upstream, agent.webhook
    return AgentShown.model_validate(
        vars(agent)
        | dataclasses.asdict(agent.tuning)
        | {
            "upstream": upstream
            and UpstreamShown(
                url=upstream.url, has_key=bool(upstream.sealed_key), extra_body=upstream.extra_body
            ),
            "webhook": webhook and WebhookShown(url=webhook.url, has_token=bool(webhook.sealed_token)),
        }
    )


def _digest(ctx: Context, key: str) -> bytes:
    return ctx.vault.digest("agent key", key.strip())


def _found(agent: Agent | None) -> Agent:
    if agent is None:
        raise Refusal("not_found", "There is no such companion.", "没有这位伙伴。")
    return agent


def _locked(ctx: Context, tx: Connection, agent_id: str) -> Agent:
    return _found(agents.lock(tx, get(ctx, agent_id).id))


def _check_name_is_free(tx: Connection, agent: Agent) -> None:
    lock_name(tx, f"agent name {agent.name.casefold()}")
    if (other := agents.by_name(tx, agent.name)) and other.id != agent.id:
        raise Refusal(
            "conflict",
            f"A companion is already called “{agent.name}”. Choose another name.",
            f"已经有一位叫“{agent.name}”的伙伴了，请换个名字。",
            field="name",
        )


def _changed(ctx: Context, agent: Agent, form: AgentForm) -> Agent:
    blank = Agent(agent.id, agent.name, agent.created_at)
    given: dict[str, Any] = {name: getattr(form, name) for name in form.model_fields_set}
    if form.upstream:
        given["upstream"] = _upstream(ctx, agent.upstream, form.upstream)
    if form.webhook:
        given["webhook"] = _webhook(ctx, agent.webhook, form.webhook)
    if form.sensitivity:
        given["sensitivity"] = Sensitivity(**vars(agent.tuning.sensitivity) | given["sensitivity"])
    if form.taste_sensitivity:
        given["taste_sensitivity"] = agent.taste_sensitivity | given["taste_sensitivity"]
    if form.clearance_pace == "lifelike":
        given["clearance_pace"] = LIFELIKE_PACE

    def applied(target: Any, default: Any, names: Iterable[str]) -> Any:
        values = {
            name: getattr(default, name) if given[name] in (None, "", {}) else given[name] for name in names
        }
        return dataclasses.replace(target, **values)

    tuning = applied(agent.tuning, blank.tuning, given.keys() & _TUNING_FIELDS)
    changed: Agent = applied(dataclasses.replace(agent, tuning=tuning), blank, given.keys() - _TUNING_FIELDS)
    if given.keys() & {"pack", "language"}:
        _check_among("pack", changed.pack, ctx.packs.names())
        _check_among("language", changed.language, list(ctx.packs.get(changed.pack).words))
    return changed


def _check_among(field: str, value: str, known: Iterable[str]) -> None:
    if value not in (names := list(known)):
        listed = ", ".join(difflib.get_close_matches(value, names, n=10, cutoff=0))
        raise Refusal(
            "invalid",
            f"{field}: there is no “{value}”. Choose from: {listed}.",
            f"{field}：没有“{value}”。可以选：{listed}。",
            field=field,
        )


def _address(pasted: str | None, old: Upstream | Webhook | None, field: str) -> str:
    if address := pasted or (old and old.url):
        return address
    raise Refusal("invalid", f"{field}: give the address as well.", f"{field}：地址也要一起填。", field=field)


def _upstream(ctx: Context, old: Upstream | None, form: UpstreamForm) -> Upstream:
    address = _address(form.url, old, "upstream.url")
    url = upstream_base(address) if form.url else address
    kept = old.sealed_key if old and _same_host(old.url, url) else None
    key = _sealed(ctx, url, form.key, "upstream.key") if "key" in form.model_fields_set else kept
    extra_body = form.extra_body if "extra_body" in form.model_fields_set or not old else old.extra_body
    if taken := {"messages", "input", "system", "instructions", "stream"} & set(extra_body or ()):
        name = min(taken)
        raise Refusal(
            "invalid",
            f"Extra fields cannot replace “{name}”, which belongs to the chat itself.",
            f"附加字段不能替换“{name}”，它属于对话本身。",
            field="upstream.extraBody",
        )
    if not _is_storable(extra_body):
        raise Refusal(
            "invalid",
            "Extra fields are limited to 64 KiB and 32 levels, and cannot hold a broken character.",
            "附加字段最多 64 KiB、嵌套 32 层，也不能有残缺的字符。",
            field="upstream.extraBody",
        )
    return Upstream(url, key, extra_body or {})


def _is_storable(extra_body: Any) -> bool:
    level = [extra_body]
    for _ in range(MOST_EXTRA_LEVELS + 1):
        nested = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        level = [value for values in nested for value in values]
    try:
        return not level and len(msgspec.json.encode(extra_body)) <= MOST_EXTRA_BYTES
    except UnicodeError:
        return False


def _webhook(ctx: Context, old: Webhook | None, form: WebhookForm) -> Webhook:
    url = clean_url(_address(form.url, old, "webhook.url"), "webhook.url").geturl()
    kept = old.sealed_token if old and _same_host(old.url, url) else None
    given = "token" in form.model_fields_set
    return Webhook(url, _sealed(ctx, url, form.token, "webhook.token") if given else kept)


def _same_host(old: str, new: str) -> bool:
    """A stored key is never sent to a host that it was not given for."""
    return urlsplit(old)[:2] == urlsplit(new)[:2]


def _sealed(ctx: Context, url: str, pasted: str | None, field: str) -> str | None:
    key = (pasted or "").strip(" \t\r\n\u3000\ufeff\u200b\"'“”").removeprefix("Bearer ")
    if not key:
        return None
    if not (key.isascii() and key.isprintable()):
        raise Refusal(
            "invalid",
            "The key holds a line break or a character that no key has. Copy it again.",
            "密钥里混进了换行或不该有的字符，请重新复制。",
            field=field,
        )
    if is_exposed(url):
        raise Refusal(
            "invalid",
            "That address is plain HTTP on the internet, where anyone could read the key. Use https://.",
            "这个地址是公网上的明文 HTTP，密钥会被别人看到。请改用 https://。",
            field=field.partition(".")[0] + ".url",
        )
    return ctx.vault.seal(key)
