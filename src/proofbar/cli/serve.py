"""`proofbar serve`."""

import contextlib
import sys

import click

from proofbar.app.listening import create_server, listen
from proofbar.cli.output import language, print_qr, say
from proofbar.service import agents
from proofbar.service.access import owner
from proofbar.service.addresses import is_exposed, is_loopback
from proofbar.service.runtime import faults, home
from proofbar.service.runtime.context import Context, open_context
from proofbar.service.runtime.settings import Settings, load_settings


@click.command("serve")
@click.option("--host", help="Address to listen on.  [default: PROOF_HOST or 127.0.0.1]")
@click.option("--port", help="Port to listen on.  [default: PROOF_PORT or 8791]")
@click.option("--public-url", help="The address that people and apps use.  [default: PROOF_PUBLIC_URL]")
def command(host: str | None, port: str | None, public_url: str | None) -> None:
    """Start the web bar, the gateway and the MCP server.

    The first start makes the store, the owner's key and a first agent.

    \b
    Example:
      proofbar serve --port 8791
    """
    faults.log_discreetly()
    settings = load_settings(host=host, port=port, public_url=public_url)
    with listen(settings) as listener:
        ctx = open_context(settings)
        owner.ensure_key(ctx)
        agents.add_first(ctx, language())
        home.write(settings.home, home.SERVER_URL, settings.local_url)
        _greet(ctx)
        warn_if_exposed(settings)
        with contextlib.closing(ctx.store), contextlib.suppress(KeyboardInterrupt):
            create_server(ctx).run([listener])


def _greet(ctx: Context) -> None:
    url, folder = ctx.settings.url, ctx.settings.home
    say(f"Proofbar is open at {url}  (data: {folder})", f"Proofbar 已开张：{url}（数据在 {folder}）")
    say(f"  Gateway  {url}/v1\n  MCP      {url}/mcp\n", f"  网关  {url}/v1\n  MCP   {url}/mcp\n")
    # The link is as good as a key, so it goes to a person at a terminal and never into a log.
    if sys.stdout.isatty():
        link = owner.make_sign_in_link(ctx).url
        say(f"Open this one-time link to sign in:\n  {link}", f"打开这个一次性链接就能登录：\n  {link}")
        if ctx.settings.public_url:
            print_qr(link)
    else:
        say(
            "For a one-time sign-in link, run: proofbar owner link",
            "要拿一次性登录链接，请运行：proofbar owner link",
        )


def warn_if_exposed(settings: Settings) -> None:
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
