"""`proofbar restore`."""

import contextlib
from pathlib import Path

import click

from proofbar.cli.client import Client, ServerError
from proofbar.cli.output import failure, say
from proofbar.service.runtime import home
from proofbar.service.runtime.backup import restore
from proofbar.service.runtime.settings import load_settings


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard what the store holds now.")
def command(file: Path, replace: bool) -> None:
    """Fill the store from a backup, with the server stopped.

    With PROOF_DATABASE_URL set, this moves the data to that database.

    \b
    Example:
      proofbar restore proofbar.backup
    """
    settings = load_settings()
    # A running server would go on hashing and sealing under the secret that it started with.
    if url := home.read(settings.home, home.SERVER_URL):
        with contextlib.suppress(ServerError):
            Client(url, "").call("GET", "/healthz")
            raise failure(
                f"Proofbar is running at {url}. Stop it first.", f"Proofbar 正在 {url} 运行，请先停止它。"
            )
    rows = restore(settings, file, replace=replace)
    say(
        f"Restored {rows} rows. Keys and links work as before.",
        f"已恢复 {rows} 条记录，原来的密钥和链接照常可用。",
    )
