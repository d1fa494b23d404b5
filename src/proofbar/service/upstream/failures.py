"""Why an upstream gave no answer, in words that say what to check.

Nothing here quotes an exception or a query string: either may hold a key.
"""

import re
from urllib.parse import unquote

import aiohttp
from yarl import URL

from proofbar.refusal import Refusal
from proofbar.wire.protocol import Protocol
from proofbar.wire.registry import PROTOCOLS, protocol_at

# The first row that fits is the cause.
_CAUSES: tuple[tuple[type[Exception] | tuple[type[Exception], ...], str, str], ...] = (
    (
        (aiohttp.ClientProxyConnectionError, aiohttp.ClientHttpProxyError),
        "The system proxy, or the one in HTTPS_PROXY, did not connect to {host}. Check that it is running.",
        "系统代理（或 HTTPS_PROXY 里的代理）没能连上 {host}，请确认代理正在运行。",
    ),
    (
        aiohttp.ClientConnectorCertificateError,
        "The certificate of {host} is not trusted. Check the provider's address and this machine's clock.",
        "{host} 的证书不受信任，请检查服务商地址和本机时间。",
    ),
    (
        aiohttp.ClientSSLError,
        "No secure connection to {host} could be made. A local model usually needs http://, not https://.",
        "无法和 {host} 建立加密连接。本地模型一般要用 http://，而不是 https://。",
    ),
    (
        aiohttp.ClientConnectorDNSError,
        "The name {host} was not found. Check the provider's address and the network.",
        "找不到 {host} 这个域名，请检查服务商地址和网络。",
    ),
    (
        aiohttp.ConnectionTimeoutError,
        "Connecting to {host} timed out. Check the network; this provider may need a proxy (HTTPS_PROXY).",
        "连接 {host} 超时。请检查网络，访问这家服务商可能需要代理（HTTPS_PROXY）。",
    ),
    (
        aiohttp.ClientConnectorError,
        "Could not connect to {host}. Check the provider's address, and that it is running.",
        "连不上 {host}。请检查服务商地址，并确认它正在运行。",
    ),
    (
        aiohttp.ClientResponseError,
        "What {host} sent back is not HTTP. Check the provider's address and port.",
        "{host} 返回的不是 HTTP 响应，请检查服务商的地址和端口。",
    ),
)
_NO_KEY = re.compile(r"missing|didn.t provide|not provided|no (auth|api.key|token)|未提供", re.IGNORECASE)
_CUT_OFF = (
    "{host} broke off before its answer was complete. Try again.",
    "{host} 没回复完就断开了，请重试。",
)


_KEY_REFUSED = (
    "{host} refused the provider's key (HTTP {status}). Check it under Settings > Model.",
    "{host} 不接受服务商的密钥（HTTP {status}）。请到“设置 > 模型”里检查。",
)
_BY_STATUS = {
    200: (
        "{host} answered with an error instead of a reply.",
        "{host} 返回的是一条错误，而不是回复。",
    ),
    401: _KEY_REFUSED,
    402: ("{host} says that the credit has run out (HTTP 402).", "{host} 提示余额不足（HTTP 402）。"),
    403: _KEY_REFUSED,
    404: (
        "{host} knows no such model or address (HTTP 404). Check the model's name and the address.",
        "{host} 找不到这个模型或地址（HTTP 404）。请检查模型名称和服务商地址。",
    ),
    429: (
        "{host} wants fewer requests, or the quota has run out (HTTP 429).",
        "{host} 提示请求太频繁，或者额度已用完（HTTP 429）。",
    ),
}
_OTHER_STATUS = ("{host} answered with an error (HTTP {status}).", "{host} 返回了错误（HTTP {status}）。")


def refused(url: URL, status: int) -> Refusal:
    """Without the provider's own words, which may quote the chat."""
    en, zh = (line.format(host=_host(url), status=status) for line in _BY_STATUS.get(status, _OTHER_STATUS))
    return Refusal("upstream_failed", en, zh, field="upstream.key" if status in (401, 403) else None)


def broken(url: URL, error: Exception | None = None) -> Refusal:
    en, zh = next(((en, zh) for kind, en, zh in _CAUSES if isinstance(error, kind)), _CUT_OFF)
    return Refusal("upstream_failed", en.format(host=_host(url)), zh.format(host=_host(url)))


def silent(url: URL, seconds: float) -> Refusal:
    return Refusal(
        "upstream_silent",
        f"{_host(url)} sent nothing for {seconds:g} seconds. Try again.",
        f"{_host(url)} 已经 {seconds:g} 秒没有响应了，请重试。",
    )


def not_an_api(url: URL, status: int) -> Refusal:
    refusal = Refusal(
        "upstream_failed",
        f"{_host(url)} answered with a web page or other text (HTTP {status}), not as a model's API. "
        "It may be down, or the provider's address may be wrong: most end in /v1.",
        f"{_host(url)} 返回的是网页或其他文字（HTTP {status}），不是模型接口的响应。"
        "可能是它暂时故障，也可能是服务商地址填错了：地址一般以 /v1 结尾。",
    )
    if status >= 400:
        refusal.status = status
    return refusal


def redirected(url: URL, location: str) -> Refusal:
    target = location.partition("?")[0][:200].encode("ascii", "replace").decode()
    return Refusal(
        "upstream_failed",
        f"{_host(url)} redirects to {target}, and redirects are not followed. Fix the provider's address.",
        f"{_host(url)} 要求跳转到 {target}，但网关不会跟随跳转。请改正服务商地址。",
    )


def too_long(url: URL, most_bytes: int) -> Refusal:
    return Refusal(
        "upstream_failed",
        f"The answer from {_host(url)} is over the limit of {most_bytes >> 20} MiB.",
        f"{_host(url)} 的响应超过了 {most_bytes >> 20} MiB 的上限。",
    )


def _host(url: URL) -> str:
    return url.host_port_subcomponent or ""


def mismatch(url: URL, base: str, protocol: Protocol, status: int, said: str) -> Refusal | None:
    """For a chat that was refused because the provider does not speak the app's protocol."""
    spoken = protocol_at(base)
    no_route = status in (404, 405) and "model" not in said.replace(unquote(url.raw_path), "").lower()
    # Some providers check the key first, and look for it where their own protocol puts it.
    wrong_header = status == 401 and not spoken.shares_address_with(protocol) and bool(_NO_KEY.search(said))
    if not (no_route or wrong_header):
        return None
    if spoken is protocol:
        others = sorted({each.type_name for each in PROTOCOLS.values()} - {protocol.type_name})
        en = "Check its address in Proofbar, or pick another type in your app: " + ", ".join(others) + "."
        zh = "请检查 Proofbar 里填的地址，或在应用里换一种类型：" + "、".join(others) + "。"
    else:
        en = f"In your app, pick the provider type {spoken.type_name}. Proofbar does not translate."
        zh = f"请在应用里把供应商类型改成 {spoken.type_name}，Proofbar 不转换协议。"
    refusal = Refusal(
        "not_found",
        f"{_host(url)} does not take {protocol.type_name} requests. {en} It said: {said[:200]}",
        f"{_host(url)} 不接受 {protocol.type_name} 格式的请求。{zh}它的原话：{said[:200]}",
    )
    refusal.status = status
    return refusal
