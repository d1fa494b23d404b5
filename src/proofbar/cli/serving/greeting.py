"""What `proofbar serve` says: where it is, how to sign in, and who else can reach it."""

import sys

from proofbar.cli.output import language, print_qr, say
from proofbar.cli.serving.lan import Address
from proofbar.cli.serving.tunnel import Tunnel
from proofbar.refusal import Refusal
from proofbar.service.access import owner
from proofbar.service.addresses import is_exposed, is_loopback
from proofbar.service.runtime.context import Context
from proofbar.service.runtime.settings import Settings


def say_where(settings: Settings) -> None:
    url, folder = settings.url, settings.home
    say(f"Proofbar is open at {url}  (data: {folder})", f"Proofbar 已开张：{url}（数据在 {folder}）")
    say(f"  Gateway  {url}/v1\n  MCP      {url}/mcp\n", f"  网关  {url}/v1\n  MCP   {url}/mcp\n")
    if settings.loses_data:
        say(
            "Warning: the next deploy will erase everything stored here. "
            f"Before you set anything up, add a volume (disk) mounted at {folder}.\n",
            "注意：下次部署会清空这里保存的所有数据。"
            f"开始设置之前，请先挂载一个硬盘（Volume）到 {folder}。\n",
            err=True,
        )


def offer_sign_in(ctx: Context) -> None:
    # A link is as good as a key, so it goes to a person at a terminal and never into a log.
    # Docker keeps whatever a container prints, even to a terminal.
    if ctx.settings.platform:
        _explain_platform(ctx, ctx.settings.platform.name)
    elif sys.stdout.isatty() and not ctx.settings.in_container:
        link = owner.make_sign_in_link(ctx).url
        if ctx.settings.public_url:
            say("Scan this with your phone's camera to sign in:", "用手机相机扫这个码就能登录：")
            print_qr(link)
            say(f"Or open this one-time link:\n  {link}", f"也可以打开这个一次性链接：\n  {link}")
            say("For another device, run: proofbar owner link", "要登录别的设备，请运行：proofbar owner link")
        else:
            say(f"Open this one-time link to sign in:\n  {link}", f"打开这个一次性链接就能登录：\n  {link}")
            command = _lan_command(ctx.settings)
            say(
                f"For a phone, stop with Ctrl+C and run: {command}",
                f"想用手机的话，按 Ctrl+C 停止，再运行：{command}",
            )
    else:
        say(
            "For a one-time sign-in link, run: proofbar owner link",
            "要拿一次性登录链接，请运行：proofbar owner link",
        )


def _explain_platform(ctx: Context, name: str) -> None:
    try:
        owner.check_has_key(ctx)
        say(
            f"Sign in with the value of PROOF_OWNER_KEY, which is among this service's variables on {name}.",
            f"请用 PROOF_OWNER_KEY 的值登录，它在 {name} 上这个服务的环境变量里。",
        )
    except Refusal as refusal:
        say(refusal.message("en"), refusal.message("zh"), err=True)
    if not ctx.settings.public_url:
        say(
            f"This service has no public address yet. Generate a domain for it on {name}, and deploy again.",
            f"这个服务还没有公网地址。请在 {name} 上给它生成一个域名，然后重新部署。",
            err=True,
        )


def _lan_command(settings: Settings, *address: str) -> str:
    """Whoever chose another port probably found the usual one taken."""
    is_usual = settings.port == Settings.model_fields["port"].default
    return " ".join(("proofbar serve --lan", *address)) + ("" if is_usual else f" --port {settings.port}")


def explain_lan(settings: Settings, addresses: list[Address]) -> None:
    say(
        "The phone must be on the same Wi-Fi, and a firewall that asks must be told to allow Python.\n"
        "This is plain HTTP: others on that network could read your chats and keys, so use it only at home.",
        "手机要连同一个 Wi-Fi；防火墙如果弹窗询问，请允许 Python 通过。\n"
        "这是明文 HTTP：同一网络里的其他人有可能看到聊天和密钥，所以只在家里这样用。",
    )
    first, *others = addresses
    if others:
        choices = "".join(f"\n  {each.adapter}:  {_lan_command(settings, each.ip)}" for each in others)
        say(
            f"\nThis machine has several addresses, and {first.ip} ({first.adapter}) is in use. "
            f"If the phone cannot open it, stop with Ctrl+C and try another:{choices}",
            f"\n这台电脑有好几个地址，现在用的是 {first.ip}（{first.adapter}）。"
            f"手机打不开的话，按 Ctrl+C 停止，换一个试试：{choices}",
        )
    say("", "")


def explain_tunnel(tunnel: Tunnel) -> None:
    terms = tunnel.carrier.terms.said_in(language())
    say(
        "Anyone on the internet can reach this address. Only those with a key or a link of yours get in.\n"
        f"{terms}\n\nChecking the address…",
        f"互联网上任何人都能访问这个地址，但只有拿着你的密钥或链接才进得来。\n{terms}\n\n正在检查这个地址……",
    )


def warn_unreached(tunnel: Tunnel, cause: str) -> None:
    say(
        f"Warning: from this machine, {tunnel.url} does not lead to Proofbar ({cause}).\n"
        "A VPN or the network may be blocking the tunnel, or the name may need a few more minutes.\n"
        "Proofbar keeps running. Check again with `proofbar doctor`, and sign in with `proofbar owner link`.",
        f"注意：从这台电脑访问 {tunnel.url}，没有通到 Proofbar（{cause}）。\n"
        "可能是 VPN 或网络挡住了隧道，也可能是域名还要等几分钟才生效。\n"
        "Proofbar 仍在运行。可以用 `proofbar doctor` 再查一次，用 `proofbar owner link` 登录。",
        err=True,
    )


def warn_if_exposed(settings: Settings) -> None:
    if settings.platform:
        return
    if is_exposed(settings.url) or not (is_loopback(settings.host) or settings.url.startswith("https:")):
        say(
            "\nWarning: other machines can reach this server over plain HTTP. Anyone on the way can\n"
            "read your chats, keys and sign-in cookie, and spend your provider's credit with them.\n"
            "The internet is refused until you add HTTPS and set PROOF_PUBLIC_URL: see docs/setup.md.",
            "\n注意：其他设备可以通过明文 HTTP 访问这个服务。途经的任何人都能看到你的聊天、\n"
            "密钥和登录 Cookie，还能用它们花掉你的模型额度。来自公网的访问会被拒绝，\n"
            "请配好 HTTPS 并设置 PROOF_PUBLIC_URL，见 docs/setup.zh.md。",
            err=True,
        )
