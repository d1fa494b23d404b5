"""Changing the addresses that an agent calls, its providers and its webhook."""

import unicodedata
from typing import Any
from urllib.parse import urlsplit

import msgspec

from proofbar.refusal import Refusal
from proofbar.service.addresses import clean_url, is_exposed, upstream_base
from proofbar.service.agents.forms import RouteForm, UpstreamForm, WebhookForm
from proofbar.service.runtime.context import Context
from proofbar.service.upstream.routing import patterns_in
from proofbar.store.tables.agents import Route, Upstream, Webhook
from proofbar.wire.registry import PROTOCOLS

MOST_EXTRA_BYTES = 64 << 10
MOST_EXTRA_LEVELS = 32
_CHAT_FIELDS = {"stream"} | {
    name for each in PROTOCOLS.values() for name in (each.request.history_field, each.request.system_field)
}


def changed_upstream(
    ctx: Context, old: Upstream | None, form: UpstreamForm, field: str = "upstream"
) -> Upstream:
    address = _address(form.url, old, f"{field}.url")
    url = upstream_base(address, f"{field}.url") if form.url else address
    kept = old.sealed_key if old and _same_host(old.url, url) else None
    key = _sealed(ctx, url, form.key, f"{field}.key") if "key" in form.model_fields_set else kept
    extra_body = form.extra_body if "extra_body" in form.model_fields_set or not old else old.extra_body
    if taken := _CHAT_FIELDS & set(extra_body or ()):
        name = min(taken)
        raise Refusal(
            "invalid",
            f"Extra fields cannot replace “{name}”, which belongs to the chat itself.",
            f"附加字段不能替换“{name}”，它属于对话本身。",
            field=f"{field}.extraBody",
        )
    if not _is_storable(extra_body):
        raise Refusal(
            "invalid",
            "Extra fields are limited to 64 KiB and 32 levels, and cannot hold a broken character.",
            "附加字段最多 64 KiB、嵌套 32 层，也不能有残缺的字符。",
            field=f"{field}.extraBody",
        )
    return Upstream(url, key, extra_body or {})


def changed_routes(ctx: Context, old: tuple[Route, ...], forms: list[RouteForm]) -> tuple[Route, ...]:
    """A blank row is no route. One whose key is left out keeps that of the route which it continues."""
    filled = {number: form for number, form in enumerate(forms) if form.models or form.url or form.key}
    named = []
    for number, form in filled.items():
        field = f"routes.{number}"
        if not (models := ", ".join(patterns_in(unicodedata.normalize("NFKC", form.models or "")))):
            raise Refusal(
                "invalid",
                "Say which models go to this provider, such as claude-*.",
                "请写明哪些模型走这家服务商，例如 claude-*。",
                field=f"{field}.models",
            )
        named.append((models, upstream_base(_address(form.url, None, f"{field}.url"), f"{field}.url")))
    unchanged = {(route.models, route.url): route for route in old}
    edited = [route for route in old if (route.models, route.url) not in named]
    routes = []
    for (number, form), (models, url) in zip(filled.items(), named, strict=True):
        same_host = [route for route in edited if _same_host(route.url, url)]
        same = [unchanged[models, url]] if (models, url) in unchanged else []
        earlier = same or [route for route in same_host if route.models == models] or same_host
        if len(earlier) > 1 and "key" not in form.model_fields_set:
            raise Refusal(
                "invalid",
                "Several keys were saved for this provider. Give this one's key again.",
                "这家服务商存过不止一个密钥，请重新填写这一条的密钥。",
                field=f"routes.{number}.key",
            )
        upstream = changed_upstream(ctx, earlier[0] if earlier else None, form, f"routes.{number}")
        routes.append(Route(**vars(upstream), models=models))
    return tuple(routes)


def changed_webhook(ctx: Context, old: Webhook | None, form: WebhookForm) -> Webhook:
    url = clean_url(_address(form.url, old, "webhook.url"), "webhook.url").geturl()
    kept = old.sealed_token if old and _same_host(old.url, url) else None
    given = "token" in form.model_fields_set
    return Webhook(url, _sealed(ctx, url, form.token, "webhook.token") if given else kept)


def _address(pasted: str | None, old: Upstream | Webhook | None, field: str) -> str:
    if address := pasted or (old and old.url):
        return address
    raise Refusal("invalid", f"{field}: give the address as well.", f"{field}：地址也要一起填。", field=field)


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
            field=field.rpartition(".")[0] + ".url",
        )
    return ctx.vault.seal(key)
