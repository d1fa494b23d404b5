"""Write docs/commands.md from the commands' own help: uv run scripts/command_reference.py."""

from collections.abc import Iterator
from pathlib import Path

import click

from proofbar.cli.root import proofbar

PAGE = Path(__file__).parent.parent / "docs/commands.md"
INTRO = """# Commands

In a checkout, put `uv run` in front of each. Commands that touch live state call the running server,
which they find through `PROOF_HOME` or `PROOF_URL` ([settings](api.md#settings)).
`scripts/command_reference.py` generates this page.
"""


def walk(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[click.Context]:
    ctx = click.Context(
        command, parent, name, terminal_width=100, max_content_width=100, help_option_names=[]
    )
    yield ctx
    if isinstance(command, click.Group):
        for child in command.list_commands(ctx):
            if found := command.get_command(ctx, child):
                yield from walk(found, child, ctx)


def page() -> str:
    leaves = (ctx for ctx in walk(proofbar, "proofbar") if not isinstance(ctx.command, click.Group))
    return "\n".join(
        [INTRO, *(f"## {ctx.command_path}\n\n```text\n{ctx.get_help()}\n```\n" for ctx in leaves)]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
