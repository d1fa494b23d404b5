"""`proofbar backup`."""

import contextlib
from pathlib import Path

import click

from proofbar.cli.output import failure, say
from proofbar.service.runtime.backup import back_up
from proofbar.service.runtime.context import open_context
from proofbar.service.runtime.settings import load_settings


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write all stored data to FILE. Safe while the server runs.

    The file holds the secret that unlocks your provider keys, so keep it private.

    \b
    Example:
      proofbar backup proofbar.backup
    """
    settings = load_settings()
    if not settings.database_url and not settings.database_file.exists():
        raise failure(
            f"There is no store in {settings.home}. Check PROOF_HOME.",
            f"{settings.home} 里没有数据。请检查 PROOF_HOME。",
        )
    ctx = open_context(settings)
    with contextlib.closing(ctx.store):
        rows = back_up(ctx, file)
    say(
        f"Wrote {rows} rows to {file}. It can unlock your provider keys, so keep it private.",
        f"已把 {rows} 条记录写入 {file}。凭它可以解出你的模型密钥，请妥善保管。",
    )
