"""The checks behind `proofbar doctor`, made from outside as an app would."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

import click

from proofbar.cli.client import Client, ServerError, agent_key, owner_client, server_url
from proofbar.cli.output import language, pick
from proofbar.refusal import Refusal
from proofbar.service.addresses import is_exposed, is_loopback

MOST_AGENTS = 20
Status = Literal["ok", "note", "fault"]


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    message: str


def _finding(check: str, status: Status, en: str, zh: str) -> Finding:
    return Finding(check, status, pick(en, zh))


def findings(agent_name: str | None) -> Iterator[Finding]:
    check = "server"
    try:
        url = server_url()
        Client(url, "").call("GET", "/healthz")
        yield _finding(check, "ok", f"The server answers at {url}.", f"服务在 {url} 正常运行。")
        check = "keys"
        owner = owner_client()
        public_url = owner.call("GET", "/api/owner")["publicUrl"]
        yield _finding(check, "ok", "The owner's key works.", "主人密钥可用。")
        yield from _key_in_environment(url)
        check = "store"
        link = owner.call("POST", "/api/links", {"recipe": [{"ingredient": "water", "ml": 1}], "minutes": 1})
        yield _finding(check, "ok", "The store can be read and written.", "数据库读写正常。")
        reached = _public_url(public_url, link["url"])
        owner.call("DELETE", f"/api/links/{link['id']}")
        yield reached
        if reached.status != "fault":
            yield from _discovery(public_url)
        yield from _packs(owner)
        check = "agents"
        agents = [owner.agent(agent_name)] if agent_name else owner.call("GET", "/api/agents")["items"]
        if not agents:
            yield _finding(
                check,
                "note",
                "There is no companion. Run: proofbar agent add NAME",
                "还没有伙伴。请运行：proofbar agent add 名字",
            )
        for agent in agents[:MOST_AGENTS]:
            yield from _agent(owner, agent)
        if len(agents) > MOST_AGENTS:
            yield _finding(check, "note", "For the other companions, name one.", "其余的伙伴请指定名字检查。")
    except (click.ClickException, Refusal) as error:
        store_is_down = getattr(error, "code", "") == "unavailable"
        message = error.message(language()) if isinstance(error, Refusal) else error.message
        yield Finding("store" if store_is_down else check, "fault", message)


def _key_in_environment(url: str) -> Iterator[Finding]:
    if os.environ.get("PROOF_KEY"):
        try:
            Client(url, agent_key()).call("GET", "/api/tools")
        except click.ClickException as error:
            yield Finding("keys", "fault", f"PROOF_KEY: {error}")
        else:
            yield _finding("keys", "ok", "PROOF_KEY works.", "PROOF_KEY 可用。")


def _public_url(url: str, link: str) -> Finding:
    """Only this server knows the link, and asking for it sends no key to a stranger."""
    if is_exposed(url):
        return _finding(
            "public URL",
            "fault",
            f"{url} is plain HTTP on the internet, so chats and keys can be read on the way. "
            "Put HTTPS in front: see docs/setup.md.",
            f"{url} 是公网上的明文 HTTP，聊天和密钥都可能被看到。请配好 HTTPS，见 docs/setup.zh.md。",
        )
    try:
        Client(url, "").call("POST", "/api/public/look", {"link": link})
    except ServerError as error:
        cause = error.cause or error.message
        return _finding(
            "public URL",
            "fault",
            f"{url} does not lead to this server ({cause}). Check PROOF_PUBLIC_URL, "
            "the DNS record and the proxy.",
            f"{url} 没有通到这个服务（{cause}）。请检查 PROOF_PUBLIC_URL、域名解析和反向代理。",
        )
    if is_loopback(urlsplit(url).hostname or ""):
        return _finding(
            "public URL",
            "note",
            f"Only this machine can reach {url}. For a phone, start Proofbar with: proofbar serve --lan",
            f"{url} 只有本机能访问。要用手机连接，请改用这条命令启动：proofbar serve --lan",
        )
    return _finding("public URL", "ok", f"{url} leads to this server.", f"{url} 可以通到这个服务。")


def _discovery(url: str) -> Iterator[Finding]:
    """Proxies often keep /.well-known/ for their certificates."""
    try:
        Client(url, "").call("GET", "/.well-known/oauth-protected-resource/mcp")
    except ServerError as error:
        yield _finding(
            "oauth",
            "fault",
            f"{url}/.well-known/ does not lead to this server ({error.cause or error.message}), so claude.ai "
            "and ChatGPT cannot connect. Have the proxy pass on /.well-known/oauth-* too.",
            f"{url}/.well-known/ 没有通到这个服务（{error.cause or error.message}），claude.ai 和 ChatGPT "
            "会连不上。请让反向代理把 /.well-known/oauth-* 也转发过来。",
        )


def _packs(owner: Client) -> Iterator[Finding]:
    for pack in owner.call("GET", "/api/packs")["items"]:
        if problems := pack["problems"]:
            name = pack["name"]
            yield _finding(
                "packs",
                "fault",
                f"{problems[0]} For every mistake, run: proofbar pack check {name}",
                f"{problems[0]} 要看全部问题，请运行：proofbar pack check {name}",
            )


def _agent(owner: Client, agent: dict[str, Any]) -> Iterator[Finding]:
    path = f"/api/agents/{agent['id']}"
    traffic = owner.call("GET", f"{path}/traffic")
    has_tools = bool(owner.call("GET", f"{path}/state")["toolsUsedAt"])
    found = [
        _upstream(owner, path, agent),
        _mcp(owner, path),
        _finding("use", *_USE[has_tools, bool(traffic["lastRequestAt"])]),
        *_traffic(agent, traffic, has_tools),
        *_webhook(owner, path),
    ]
    for finding in found:
        yield Finding(finding.check, finding.status, f"{agent['name']}: {finding.message}")


def _upstream(owner: Client, path: str, agent: dict[str, Any]) -> Finding:
    if not (agent["upstream"] or agent["routes"]):
        return _finding(
            "upstream",
            "note",
            "No provider is set, so the gateway cannot be used. Set one on the set-up page, or run: "
            "proofbar agent set --upstream-url URL --upstream-key -",
            "还没有设置模型服务商，网关用不了。请在设置页填写，或运行："
            "proofbar agent set --upstream-url 地址 --upstream-key -",
        )
    try:
        models = owner.call("GET", f"{path}/models")["items"]
    except ServerError as error:
        return Finding("upstream", "fault", error.message)
    if not models:
        return _finding(
            "upstream",
            "note",
            "The provider lists no models, so its address and key are untested. Some keep no list; "
            "if chats fail, check the address.",
            "服务商没有返回模型列表，地址和密钥还没法确认。有些服务商本来就不提供列表；"
            "如果聊天报错，请检查地址。",
        )
    return _finding("upstream", "ok", "The provider answers.", "模型服务商连接正常。")


def _mcp(owner: Client, path: str) -> Finding:
    guest = Client(owner.url, owner.call("POST", f"{path}/pass")["key"], {"X-Proof-Quiet": "1"})
    try:
        answer = guest.call("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
    except ServerError as error:
        return Finding("mcp", "fault", f"MCP: {error.message}")
    count = len(answer["result"]["tools"])
    return _finding("mcp", "ok", f"MCP offers {count} tools.", f"MCP 正常，有 {count} 个工具。")


# By whether the MCP tools, and the gateway, have been used.
_USE: dict[tuple[bool, bool], tuple[Status, str, str]] = {
    (True, True): ("ok", "Both MCP and the gateway have been used.", "MCP 和网关都已经用上了。"),
    (True, False): (
        "note",
        "MCP connected, but no request has come through the gateway. It can drink, but unless a hook is "
        "installed it only feels it when it asks, and a blackout is soft. Put Proofbar's /v1 address and "
        "the companion's key in your app's provider settings: proofbar connect",
        "MCP 已连接，但还没有请求经过网关。TA 能喝酒，但没装 hook 的话，只有主动查看时才有感觉，断片也只是"
        "软断片。请在应用的服务商设置里填上 Proofbar 的 /v1 地址和伙伴密钥：proofbar connect",
    ),
    (False, True): (
        "note",
        "Requests come through the gateway, but MCP has never connected. It can drink a cup that you hand "
        "it, and order with the open bar on, but cannot drink a link. To add MCP: proofbar connect",
        "网关已有请求，但 MCP 从未连接。TA 能喝你递的酒，开了“在聊天里倒酒”也能自己点，但喝不了链接。"
        "要添加 MCP：proofbar connect",
    ),
    (False, False): (
        "note",
        "No app has connected yet. Run: proofbar connect",
        "还没有应用连上来。请运行：proofbar connect",
    ),
}


IN_A_ROW = 3
_SOFT = {
    "flattened": (
        "Its app's character card could not be told from a chat's first words, so those stayed: "
        "see docs/blackout.md.",
        "应用发来的角色卡和聊天开头的话分不开，所以那几句没能藏起来，见 docs/blackout.md。",
    ),
    "provider_history": (
        "Its app leaves the history with the provider, so a blackout is soft: see docs/blackout.md.",
        "这个应用把历史存在服务商那边，所以只能是软断片，见 docs/blackout.md。",
    ),
    "tool_result": (
        "A tool's result repeated hidden words, and was left whole: see docs/blackout.md.",
        "有个工具的结果里带着断片时的话，没法删掉，见 docs/blackout.md。",
    ),
}
_CHANGING_SYSTEM = (
    "The app changes its system prompt on every request, so the provider's cache misses. Proofbar's notes "
    "are not the cause. Take the time, or whatever else changes, out of the system prompt. "
    "In Claude Code, set CLAUDE_CODE_ATTRIBUTION_HEADER=0.",
    "应用每次请求都在改系统提示词，所以服务商的缓存命中不了，这和 Proofbar 加的内容无关。"
    "请把时间之类会变的内容移出系统提示词。Claude Code 请设置 CLAUDE_CODE_ATTRIBUTION_HEADER=0。",
)
_NO_NOTES = {
    "setting": (
        "They are switched off. Run: proofbar agent set --notes",
        "这个功能被关掉了，请运行：proofbar agent set --notes",
    ),
    "side_request": (
        "Every chat counts as a side request. Take /quiet out of the app's address, or the X-Proof-Quiet "
        "header off it. A title or summary prompt in its system prompt does the same.",
        "每次聊天都被当成了附带请求。请去掉应用地址里的 /quiet，或请求头 X-Proof-Quiet；"
        "系统提示词里如果有起标题、写摘要的提示词，也会这样。",
    ),
    "other_speaker": (
        "The app asks another character to speak. Check the companion's name in group chats: "
        "proofbar agent set --character NAME",
        "应用每次都在让别的角色发言。请检查伙伴在群聊里的名字：proofbar agent set --character 名字",
    ),
    "marker": (
        "The app's own prompt has a line that reads [Proof state], which is taken for a note. Remove it.",
        "应用自己的提示词里有一行 [Proof state]，被当成了已有的纸条，请把它删掉。",
    ),
}


def _traffic(agent: dict[str, Any], traffic: dict[str, Any], has_tools: bool) -> Iterator[Finding]:
    latest, health = traffic["latest"], traffic["health"]
    if agent["blackout"] == "hard" and latest and latest["softBecause"] in _SOFT:
        yield _finding("blackout", "note", *_SOFT[latest["softBecause"]])
    if health["systemChanges"] >= IN_A_ROW:
        yield _finding("cache", "note", *_CHANGING_SYSTEM)
    # A host's hook writes notes of its own, and such a host also has the tools.
    is_hooked = health["noNoteBecause"] == "marker" and has_tools
    if health["withoutNotes"] >= IN_A_ROW and not is_hooked:
        en, zh = _NO_NOTES[health["noNoteBecause"]]
        yield _finding(
            "notes", "note", f"Notes are not reaching the model. {en}", f"模型一直收不到纸条。{zh}"
        )


def _webhook(owner: Client, path: str) -> Iterator[Finding]:
    if refused := owner.call("GET", f"{path}/outbox")["refused"]:
        yield _finding(
            "webhook",
            "fault",
            f"Batches that its webhook refused: {refused}. Resend or drop them in the companion's Settings.",
            f"有 {refused} 批消息被 webhook 拒收。请到伙伴的设置里重发或丢弃。",
        )
