"""Applying the owner's changes to an agent's settings, and showing them without their secrets."""

import dataclasses
import difflib
from collections.abc import Collection, Iterable
from typing import Any

from proofbar.body.figures import LIFELIKE_PACE, Sensitivity, Tuning
from proofbar.packs import likings
from proofbar.refusal import Refusal
from proofbar.service.agents import endpoints
from proofbar.service.agents.forms import AgentForm, AgentShown, WebhookShown
from proofbar.service.bar import menu
from proofbar.service.runtime.context import Context
from proofbar.store.tables.agents import Agent, Upstream

_TUNING_FIELDS = {field.name for field in dataclasses.fields(Tuning)}


def shown(agent: Agent) -> AgentShown:
    upstream, webhook = agent.upstream, agent.webhook
    return AgentShown.model_validate(
        vars(agent)
        | dataclasses.asdict(agent.tuning)
        | {
            "upstream": upstream and _without_key(upstream),
            "routes": [_without_key(route) for route in agent.routes],
            "webhook": webhook and WebhookShown(url=webhook.url, has_token=bool(webhook.sealed_token)),
        }
    )


def _without_key(upstream: Upstream) -> dict[str, Any]:
    fields = dataclasses.asdict(upstream)
    fields["has_key"] = bool(fields.pop("sealed_key"))
    return fields


def changed(ctx: Context, agent: Agent, form: AgentForm) -> Agent:
    blank = Agent(agent.id, agent.name, agent.created_at)
    given: dict[str, Any] = {name: getattr(form, name) for name in form.model_fields_set}
    if form.upstream:
        given["upstream"] = endpoints.changed_upstream(ctx, agent.upstream, form.upstream)
    if form.routes is not None:
        given["routes"] = endpoints.changed_routes(ctx, agent.routes, form.routes)
    if form.webhook:
        given["webhook"] = endpoints.changed_webhook(ctx, agent.webhook, form.webhook)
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
    after: Agent = applied(dataclasses.replace(agent, tuning=tuning), blank, given.keys() - _TUNING_FIELDS)
    if given.keys() & {"pack", "language"}:
        _check_among("pack", after.pack, ctx.packs.names())
        _check_among("language", after.language, list(ctx.packs.get(after.pack).words))
    return _with_likings(ctx, after, given.keys() & {"likes", "dislikes"})


def _with_likings(ctx: Context, agent: Agent, fields: Collection[str]) -> Agent:
    """Turns the names in these fields into ids."""
    if not fields:
        return agent
    pack = menu.pack_of(ctx, agent)
    ids: dict[str, Any] = {
        field: tuple(dict.fromkeys(likings.liking_named(pack, name, field) for name in getattr(agent, field)))
        for field in sorted(fields, reverse=True)
    }
    agent = dataclasses.replace(agent, **ids)
    if both := next((each for each in agent.likes if each in agent.dislikes), None):
        field = min(fields)
        raise Refusal(
            "invalid",
            f"{field}: “{likings.name_of(pack, both, 'en')}” cannot be both liked and disliked.",
            f"{field}：“{likings.name_of(pack, both, 'zh')}”不能既喜欢又讨厌。",
            field=field,
        )
    return agent


def _check_among(field: str, value: str, known: Iterable[str]) -> None:
    if value not in (names := list(known)):
        listed = ", ".join(difflib.get_close_matches(value, names, n=10, cutoff=0))
        raise Refusal(
            "invalid",
            f"{field}: there is no “{value}”. Choose from: {listed}.",
            f"{field}：没有“{value}”。可以选：{listed}。",
            field=field,
        )
