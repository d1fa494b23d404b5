"""Printing, in the user's language."""

import io
import json
import locale
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from proofbar.service.runtime.program import Where, as_typed

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

# The Windows console draws block characters two cells wide under these, which would tear a QR code.
_CJK_CODE_PAGES = ("cp932", "cp936", "cp949", "cp950")
_next_command: Where = "here"


def survive_any_encoding() -> None:
    """A pipe on Windows has the system's code page, which may lack a character of a name or a drink."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


@contextmanager
def keep_terminal() -> Iterator[None]:
    """While this terminal is busy, a suggested command is typed in another, which may be in any folder."""
    global _next_command
    _next_command = "anywhere"
    try:
        yield
    finally:
        _next_command = "here"


def language() -> str:
    asked = next(filter(None, map(os.environ.get, ("PROOF_LANGUAGE", "LC_ALL", "LANG"))), None)
    return "zh" if (asked or locale.getlocale()[0] or "").lower().startswith(("zh", "chinese")) else "en"


def pick(en: str, zh: str) -> str:
    return as_typed(zh if language() == "zh" else en, _next_command)


def say(en: str, zh: str, *, err: bool = False) -> None:
    click.echo(pick(en, zh), err=err)


def failure(en: str, zh: str) -> click.ClickException:
    return click.ClickException(pick(en, zh))


def misuse(en: str, zh: str) -> click.UsageError:
    """Printed with the command's usage line."""
    return click.UsageError(pick(en, zh))


def print_json(data: Any) -> None:
    # JSON is UTF-8, and its escapes are the same in any code page.
    click.echo(json.dumps(data, ensure_ascii=not sys.stdout.encoding.lower().startswith("utf"), indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*headers, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    # Users' names are text, never rich's markup.
    Console(markup=False, emoji=False, highlight=False).print(table)


def print_qr(url: str) -> None:
    """Only on a terminal: in a log or a pipe it is noise."""
    if not sys.stdout.isatty():
        return
    import segno
    from rich.console import Console
    from rich.text import Text

    code = segno.make_qr(url, error="l")
    # The colours are set, since many scanners cannot read the negative that a light terminal would show.
    if _has_narrow_blocks():
        blocks = io.StringIO()
        code.terminal(blocks, compact=True, border=2)
        rows = [Text(row, "bright_white on black") for row in blocks.getvalue().splitlines()]
    else:
        cells = (("  ", "on bright_white"), ("  ", "on black"))
        rows = [Text.assemble(*(cells[dark] for dark in row)) for row in code.matrix_iter(border=2)]
    Console(color_system="auto" if sys.platform == "win32" else "standard", no_color=False).print(
        Text("\n").join(rows), soft_wrap=True, end="\n\n"
    )


def _has_narrow_blocks() -> bool:
    if sys.platform == "win32":
        return "WT_SESSION" in os.environ or locale.getencoding() not in _CJK_CODE_PAGES
    return sys.stdout.encoding.lower().startswith("utf")
