"""`proofbar serve`."""

import contextlib
import signal
import threading
import unicodedata
from functools import partial

import click
import uvicorn

from proofbar.app.listening import create_server, listen, listen_for_tunnel
from proofbar.cli.output import keep_terminal, language, misuse
from proofbar.cli.serving import greeting, tunnel
from proofbar.cli.serving.lan import addresses
from proofbar.service import agents
from proofbar.service.access import owner
from proofbar.service.runtime import faults, home
from proofbar.service.runtime.context import Context, open_context
from proofbar.service.runtime.settings import Settings, load_settings


@click.command("serve")
@click.option(
    "--lan",
    is_flag=False,
    flag_value="",
    metavar="[ADDRESS]",
    help="Let phones on the same Wi-Fi in, and print a QR code that signs one in.",
)
@click.option(
    "--share",
    is_flag=False,
    flag_value="",
    metavar="[tailscale|cloudflared]",
    help="Get an HTTPS address that works from anywhere, through a tunnel program of yours.",
)
@click.option("--host", help="Address to listen on.  [default: PROOF_HOST or 127.0.0.1]")
@click.option("--port", help="Port to listen on.  [default: PROOF_PORT or 8791]")
@click.option("--public-url", help="The address that people and apps use.  [default: PROOF_PUBLIC_URL]")
def command(
    lan: str | None, share: str | None, host: str | None, port: str | None, public_url: str | None
) -> None:
    """Start the web bar, the gateway and the MCP server.

    The first start makes the store, the owner's key and a first companion.

    \b
    Example:
      proofbar serve
      proofbar serve --lan
      proofbar serve --share
    """
    if sum(choice is not None for choice in (lan, share, public_url)) > 1 or None not in (lan, host):
        raise misuse(
            "--lan, --share and --public-url each set the address, so give only one. --lan also sets --host.",
            "--lan、--share 和 --public-url 都是用来定地址的，只能选一个。用了 --lan 也不能再加 --host。",
        )
    faults.log_discreetly()
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as held:
        # Unwinding, as after Ctrl+C, closes the tunnel and the store.
        earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
        held.callback(signal.signal, signal.SIGTERM, earlier)
        settings = load_settings(host=host, port=port, public_url=public_url)
        if share is not None:
            _serve_through_tunnel(held, settings, unicodedata.normalize("NFKC", share).strip().lower())
            return
        if lan is None:
            explain = partial(greeting.warn_if_exposed, settings)
        else:
            found = addresses(lan.strip())
            settings = load_settings(
                host="0.0.0.0", port=port, public_url=f"http://{found[0].ip}:{settings.port}"
            )
            explain = partial(greeting.explain_lan, settings, found)
        listener = held.enter_context(listen(settings))
        ctx = _open(held, settings)
        explain()
        greeting.offer_sign_in(ctx)
        create_server(ctx).run([listener])


def _open(held: contextlib.ExitStack, settings: Settings) -> Context:
    ctx = open_context(settings)
    held.callback(ctx.store.close)
    owner.ensure_key(ctx)
    agents.add_first(ctx, language())
    home.write(settings.home, home.SERVER_URL, settings.local_url)
    held.enter_context(keep_terminal())
    greeting.say_where(settings)
    return ctx


def _serve_through_tunnel(held: contextlib.ExitStack, settings: Settings, carrier: str) -> None:
    listeners = [held.enter_context(listen(settings)), held.enter_context(listen_for_tunnel())]
    host, port = listeners[1].getsockname()
    opened = held.enter_context(tunnel.opened(carrier, f"http://{host}:{port}"))
    ctx = _open(held, load_settings(host=settings.host, port=settings.port, public_url=opened.url))
    greeting.explain_tunnel(opened)
    server = create_server(ctx, tunnel=(host, port))
    threading.Thread(target=_watch, args=(ctx, opened, server), daemon=True).start()
    server.run(listeners)
    if opened.ended.is_set():
        raise opened.closed_early()


def _watch(ctx: Context, opened: tunnel.Tunnel, server: uvicorn.Server) -> None:
    try:
        if (cause := opened.check()) is None:
            greeting.offer_sign_in(ctx)
        elif not opened.ended.is_set():
            greeting.warn_unreached(opened, cause)
    finally:
        # Going on would hand out links to a dead address.
        opened.ended.wait()
        server.should_exit = True
