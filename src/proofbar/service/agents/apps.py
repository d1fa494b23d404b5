"""What to paste, scan or open in each app. The set-up page and `proofbar connect` both show this."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal
from urllib.parse import quote

from proofbar.service.runtime.program import program
from proofbar.text import Text
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import DEFAULT

Route = Literal["gateway", "connector", "computer"]


@dataclass(frozen=True)
class Target:
    url: str
    """Proofbar's public URL, with no trailing slash."""
    key: str
    name: str
    """The agent's name."""
    protocol: Protocol = DEFAULT

    @property
    def label(self) -> str:
        return f"Proofbar · {self.name}"

    @property
    def gateway(self) -> str:
        return f"{self.url}/{self.protocol.version}"

    @property
    def type_name(self) -> str:
        """As the phone apps call it."""
        return self.protocol.alias or self.protocol.label

    @property
    def mcp(self) -> str:
        return f"{self.url}/mcp"


@dataclass(frozen=True)
class Paste:
    label: Text
    value: str
    kind: Literal["text", "qr", "link"] = "text"
    """`qr` is also shown as a code to scan; `link` opens the app."""


@dataclass(frozen=True)
class Step:
    says: Text
    pastes: tuple[Paste, ...] = ()
    optional: bool = False
    instead: bool = False
    """Another way to do the step before."""


@dataclass(frozen=True)
class App:
    id: str
    name: str
    route: Route
    """`gateway`: chats pass through Proofbar. `connector`: MCP with OAuth. `computer`: a local host."""
    steps: Callable[[Target], tuple[Step, ...]]


# Cherry Studio turns an apostrophe into a quote and drops round brackets before it parses a link.
_SPOILT_BY_CHERRY = {ord(sign): f"\\u{ord(sign):04x}" for sign in "'()"}
_CONFIGURATION = Text("Configuration", "配置")
_PICK_MODEL = Step(Text("Pick one of its models and send a message.", "在它下面选一个模型，发一条消息试试。"))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def _base64(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(text.translate(_SPOILT_BY_CHERRY).encode()).decode()


def _address_and_key(target: Target) -> tuple[Paste, ...]:
    return Paste(Text("Address", "接口地址"), target.gateway), Paste(Text("Key", "密钥"), target.key)


def _mcp_servers(target: Target, **server: Any) -> dict[str, Any]:
    return {"mcpServers": {"proofbar": server | _bearer(target)}}


def _bearer(target: Target) -> dict[str, Any]:
    return {"headers": {"Authorization": f"Bearer {target.key}"}}


def _tools(en: str, zh: str, *pastes: Paste) -> Step:
    says = Text(f"To let it order from the menu by itself, {en}", f"想让 TA 自己看酒单点酒，{zh}")
    return Step(says, pastes, optional=True)


def _phone_app(target: Target, tools: Step, *, imports: bool = True) -> tuple[Step, ...]:
    type_name = target.type_name
    if not imports:
        add = Text(
            f"Add a provider of type {type_name} by hand. An import code would send this key to {type_name}.",
            f"手动添加一个 {type_name} 类型的供应商。不要用导入码，那样密钥会被发给 {type_name}。",
        )
        return Step(add, _address_and_key(target)), _PICK_MODEL, tools
    provider = {
        "type": type_name.lower(),
        "name": target.label,
        "apiKey": target.key,
        "baseUrl": target.gateway,
    }
    code = Paste(Text("Import code", "导入码"), f"ai-provider:v1:{_base64(provider)}", "qr")
    scan = Text(
        "Import a provider from this code. Scan it, or on the same phone save it and choose the picture.",
        "用这个二维码导入供应商：直接扫码；如果就在这台手机上，先保存图片，再从相册里选。",
    )
    by_hand = Text(
        f"Or add a provider of type {type_name} by hand.", f"也可以手动添加一个 {type_name} 类型的供应商。"
    )
    return Step(scan, (code,)), Step(by_hand, _address_and_key(target), instead=True), _PICK_MODEL, tools


def _rikkahub(target: Target) -> tuple[Step, ...]:
    servers = Paste(_CONFIGURATION, _json(_mcp_servers(target, url=target.mcp)))
    return _phone_app(target, _tools("import this as an MCP server.", "就把这段导入为 MCP 服务器。", servers))


def _kelivo(target: Target) -> tuple[Step, ...]:
    server = _mcp_servers(target, name="Proofbar", type="streamableHttp", baseUrl=target.mcp, isActive=True)
    tools = _tools(
        "add this in the MCP JSON editor. The editor holds your whole list, so keep what is there.",
        "就把这段加进 MCP 的 JSON 编辑器。编辑器里是整个列表，原有的内容别删。",
        Paste(_CONFIGURATION, _json(server)),
    )
    return _phone_app(target, tools, imports=not target.protocol.import_loses_address)


def _cherry_studio(target: Target) -> tuple[Step, ...]:
    provider = {
        "id": f"proofbar-{target.name.encode().hex()}",
        "name": target.label,
        "type": target.protocol.label.lower(),
        "baseUrl": target.gateway,
        "apiKey": target.key,
    }
    server = _mcp_servers(target, name="Proofbar", type="streamableHttp", baseUrl=target.mcp)
    provider_link = f"cherrystudio://providers/api-keys?v=1&data={quote(_base64(provider), safe='')}"
    server_link = f"cherrystudio://mcp/install?servers={quote(_base64(server), safe='')}"
    return (
        Step(
            Text(
                "On the computer that has Cherry Studio, open this link.",
                "在装有 Cherry Studio 的电脑上打开这个链接。",
            ),
            (Paste(Text("Add the provider", "一键添加服务商"), provider_link, "link"),),
        ),
        Step(
            Text(
                f"Or add a provider of type {target.protocol.label} by hand.",
                f"也可以手动添加一个 {target.protocol.label} 类型的服务商。",
            ),
            _address_and_key(target),
            instead=True,
        ),
        _PICK_MODEL,
        _tools(
            "open this link, then switch the server on and trust it.",
            "就打开这个链接，再启用并信任这个服务器。",
            Paste(Text("Add the MCP server", "一键添加 MCP 服务器"), server_link, "link"),
        ),
    )


def _sillytavern(target: Target) -> tuple[Step, ...]:
    custom = Text(
        "In API Connections, choose Chat Completion and the source Custom (OpenAI-compatible). "
        "Paste these as Custom Endpoint and Custom API Key.",
        "打开“API 连接”，选“聊天补全”，来源选“自定义（兼容 OpenAI）”，"
        "把这两项填进“自定义端点”和“自定义 API 密钥”。",
    )
    source = target.protocol.source_name
    by_proxy = Text(
        f"In API Connections, choose Chat Completion and the source {source}. "
        "Under Reverse Proxy, paste these as Proxy Server URL and Proxy Password. "
        "Answer Yes when it asks about the proxy.",
        f"打开“API 连接”，选“聊天补全”，来源选 {source}。展开“反向代理”，"
        "把这两项填进“代理服务器 URL”和“代理密码”。它问是否连接代理时，确认即可。",
    )
    connect = Text(
        "Press Connect, pick a model and send a message.", "点“连接”，选一个模型，发一条消息试试。"
    )
    return Step(by_proxy if source else custom, _address_and_key(target)), Step(connect)


def _open_webui(target: Target) -> tuple[Step, ...]:
    target = replace(target, protocol=DEFAULT)
    info = {"id": "proofbar", "name": "Proofbar", "description": target.label}
    server = {"type": "mcp", "url": target.mcp, "auth_type": "bearer", "key": target.key, "info": info}
    add = Text(
        "Go to Settings > Admin > Connections > Add Connection and paste these. "
        "Your provider must take OpenAI-style requests.",
        "进入 Settings > Admin > Connections > Add Connection，填入这两项。模型服务商需要支持 OpenAI 格式。",
    )
    headers = {"X-Proof-Conversation-Id": "{{CHAT_ID}}"}
    tell_apart = Text(
        "Give the connection this header, so that Proofbar can tell your chats apart.",
        "给这个连接加上下面的请求头，Proofbar 就能分清不同的对话。",
    )
    return (
        Step(add, _address_and_key(target)),
        _PICK_MODEL,
        Step(tell_apart, (Paste(Text("Headers", "请求头"), _json(headers)),), optional=True),
        _tools(
            "save this as a .json file and import it in the tool server dialog.",
            "就把这段存成 .json 文件，在添加工具服务器的窗口里导入。",
            Paste(_CONFIGURATION, _json(server)),
        ),
    )


def _astrbot(target: Target) -> tuple[Step, ...]:
    kind = target.protocol.label
    add = Text(
        f"In its dashboard, add a model provider of type {kind}, with these as API Base URL and API Key.",
        f"在 AstrBot 的管理面板里新增一个 {kind} 类型的模型提供商，把这两项填进 API Base URL 和 API Key。",
    )
    choose = Text(
        "Add one of its models, make it the default chat model, and send a message.",
        "在它下面添加一个模型，设为默认对话模型，发一条消息试试。",
    )
    server = {"transport": "streamable_http", "url": target.mcp} | _bearer(target)
    tools = _tools(
        "add an MCP server with this configuration.",
        "就用这段配置添加一个 MCP 服务器。",
        Paste(_CONFIGURATION, _json(server)),
    )
    return Step(add, _address_and_key(target)), Step(choose), tools


def _operit(target: Target) -> tuple[Step, ...]:
    # On the phone itself, localhost may mean an IPv6 address that Proofbar does not listen on.
    target = replace(target, url=target.url.replace("//localhost", "//127.0.0.1"))
    kind, route = target.protocol.label, target.protocol.routes[0]
    endpoint = target.gateway + ("" if route.names_model else route.path)
    add = Text(
        f"In the model settings, choose the generic {kind} provider and paste these.",
        f"在模型配置里，提供商选 {kind} 通用，填入这两项。",
    )
    tools = _tools(
        "add a remote MCP server of type httpStream, with the same key as its bearer token.",
        "就添加一个远程 MCP 服务，连接方式选 httpStream，用同一个密钥做 Bearer Token。",
        Paste(Text("MCP address", "MCP 地址"), target.mcp),
    )
    pastes = Paste(Text("Endpoint", "API 端点"), endpoint), Paste(Text("Key", "密钥"), target.key)
    return Step(add, pastes), _PICK_MODEL, tools


def _claude_desktop(target: Target) -> tuple[Step, ...]:
    server = {
        "command": "proofbar",
        "args": ["mcp"],
        "env": {"PROOF_URL": target.url, "PROOF_KEY": target.key},
    }
    by_hand = Text(
        "Or install Proofbar there and add this to claude_desktop_config.json, "
        "with the program's full path as the command. The file is in "
        "~/Library/Application Support/Claude/ on a Mac, and in %APPDATA%\\Claude\\ on Windows.",
        "也可以在那台电脑上装好 Proofbar，把这段加进 claude_desktop_config.json，"
        "command 要改成程序的完整路径。"
        "Mac 上文件在 ~/Library/Application Support/Claude/，Windows 上在 %APPDATA%\\Claude\\。",
    )
    return (
        _run_connect("claude-desktop"),
        Step(by_hand, (Paste(_CONFIGURATION, _json({"mcpServers": {"proofbar": server}})),), instead=True),
        Step(
            Text(
                "Quit Claude Desktop completely, then open it again.", "彻底退出 Claude Desktop，再重新打开。"
            )
        ),
    )


def _connector(target: Target) -> tuple[Step, ...]:
    add = Text("Add a custom connector with this address.", "添加一个自定义连接器，地址填这个。")
    allow = Text(
        f"It sends you to Proofbar to sign in. Choose {target.name} and allow it.",
        f"它会跳到 Proofbar 让你登录。选择“{target.name}”，点“允许”。",
    )
    ask = Text("In a chat, ask it to look at the bar's menu.", "回到对话里，让 TA 看看酒单。")
    asides = Text(
        "For asides, switch on “Offer the respond tool” under Settings > Inner voice, and ask "
        f"{target.name} to answer with it. Each aside then shows folded, in a card.",
        f"想看心声的话，在“设置 > 心声”里打开“提供 respond 工具”，再让“{target.name}”用它来回复。"
        "心声会折叠着显示在一张卡片里。",
    )
    address = Paste(Text("MCP address", "MCP 地址"), target.mcp)
    return Step(add, (address,)), Step(allow), Step(ask), Step(asides, optional=True)


def _run_connect(host: str) -> Step:
    says = Text(
        "On the computer that runs both it and Proofbar, run this.", "在同时装有它和 Proofbar 的电脑上运行："
    )
    return Step(says, (Paste(Text("Command", "命令"), f"{program('anywhere')} connect {host}"),))


def _host(host: str) -> Callable[[Target], tuple[Step, ...]]:
    def steps(target: Target) -> tuple[Step, ...]:
        elsewhere = Text(
            "If it is on another computer, install Proofbar there too and set these two variables first.",
            "如果它在另一台电脑上，那边也要装 Proofbar，并先设好这两个环境变量。",
        )
        url, key = Text("PROOF_URL", "PROOF_URL"), Text("PROOF_KEY", "PROOF_KEY")
        return _run_connect(host), Step(
            elsewhere, (Paste(url, target.url), Paste(key, target.key)), optional=True
        )

    return steps


def _any_app(target: Target) -> tuple[Step, ...]:
    style = target.protocol.label
    add = Text(
        f"Add a provider of type {style}, or one compatible with it, with these.",
        f"添加一个兼容 {style} 的服务商，填入这两项。",
    )
    tools = _tools(
        "add this MCP server (Streamable HTTP), with the same key as a bearer token.",
        "就添加这个 MCP 服务器（Streamable HTTP），用同一个密钥做 Bearer 令牌。",
        Paste(Text("MCP address", "MCP 地址"), target.mcp),
    )
    return Step(add, _address_and_key(target)), _PICK_MODEL, tools


APPS = {
    app.id: app
    for app in (
        App("rikkahub", "RikkaHub", "gateway", _rikkahub),
        App("kelivo", "Kelivo", "gateway", _kelivo),
        App("sillytavern", "SillyTavern", "gateway", _sillytavern),
        App("cherry-studio", "Cherry Studio", "gateway", _cherry_studio),
        App("open-webui", "Open WebUI", "gateway", _open_webui),
        App("astrbot", "AstrBot", "gateway", _astrbot),
        App("operit", "Operit", "gateway", _operit),
        App("claude-ai", "claude.ai", "connector", _connector),
        App("chatgpt", "ChatGPT", "connector", _connector),
        App("claude-desktop", "Claude Desktop", "computer", _claude_desktop),
        App("claude-code", "Claude Code", "computer", _host("claude-code")),
        App("codex", "Codex", "computer", _host("codex")),
        App("hermes", "Hermes", "computer", _host("hermes")),
        App("other", "Another app", "gateway", _any_app),
    )
}
