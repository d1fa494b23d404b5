"""Values as people type them on a command line."""

import re
import unicodedata
from collections.abc import Iterable

import click

from proofbar.cli.output import pick


def pairs(arguments: Iterable[str]) -> list[tuple[str, str]]:
    """`gin=45 tonic=120`, also with commas between, or as a Chinese keyboard types it."""
    found = []
    for argument in arguments:
        # A comma before a digit is part of a number, and is left for the server to refuse.
        for item in filter(str.strip, re.split(r"[、;]|,(?!\d)", unicodedata.normalize("NFKC", argument))):
            name, equals, value = item.partition("=")
            if not equals:
                raise click.UsageError(
                    pick(f"“{item}” should look like name=number.", f"“{item}”应该写成 名称=数字 的样子。")
                )
            found.append((name.strip(), value.strip()))
    return found
