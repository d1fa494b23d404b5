"""Printing, in the user's language."""

import io
import json
import locale
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def language() -> str:
    asked = next(filter(None, map(os.environ.get, ("PROOF_LANGUAGE", "LC_ALL", "LANG"))), None)
    return "zh" if (asked or locale.getlocale()[0] or "").lower().startswith(("zh", "chinese")) else "en"


def pick(en: str, zh: str) -> str:
    return zh if language() == "zh" else en


def say(en: str, zh: str, *, err: bool = False) -> None:
    click.echo(pick(en, zh), err=err)


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, ensure_ascii=False, indent=2))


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
    if sys.stdout.isatty():
        import segno

        drawing = io.StringIO()
        segno.make(url, error="l").terminal(drawing, compact=True, border=2)
        click.echo(drawing.getvalue())
