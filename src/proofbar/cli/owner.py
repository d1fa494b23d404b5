"""`proofbar owner`."""

import contextlib

import click

from proofbar.cli.client import owner_client
from proofbar.cli.output import json_option, print_json, print_qr, say


@click.group("owner")
def command() -> None:
    """Get a sign-in link, or replace the owner's key.

    \b
    Example:
      proofbar owner link
    """


@command.command()
@json_option
def link(as_json: bool) -> None:
    """Print a one-time sign-in link and its QR code.

    \b
    Example:
      proofbar owner link
    """
    made = owner_client().call("POST", "/api/owner/link")
    if as_json:
        print_json(made)
        return
    click.echo(made["url"])
    print_qr(made["url"])
    say("It signs one browser in, within 30 minutes.", "30 分钟内有效，只能登录一次。", err=True)


@command.command()
@json_option
def key(as_json: bool) -> None:
    """Replace the owner's key, and sign every browser out, which erases its Try it chats.

    It needs no old key: run it on the server's machine.

    \b
    Example:
      proofbar owner key
    """
    from proofbar.service.access import owner
    from proofbar.service.runtime.context import open_context
    from proofbar.service.runtime.settings import load_settings

    ctx = open_context(load_settings())
    with contextlib.closing(ctx.store):
        new_key = owner.replace_key(ctx)
    if as_json:
        print_json({"key": new_key})
        return
    click.echo(new_key)
    say(
        "The old key no longer works, and every browser is signed out and erases its Try it chats.",
        "旧密钥已作废，所有浏览器都已退出登录，里面的试聊记录也会清空。",
        err=True,
    )
