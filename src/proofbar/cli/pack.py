"""`proofbar pack`."""

import sys
from pathlib import Path
from typing import Any

import click

from proofbar.cli.output import json_option, language, pick, print_json, say
from proofbar.packs.model import DEFAULT
from proofbar.packs.reading.loading import folders_by_name, open_pack
from proofbar.packs.reading.problems import BrokenPack
from proofbar.packs.reading.wording import untranslated
from proofbar.packs.reference import reference as pack_reference
from proofbar.packs.starting import start_pack
from proofbar.service.runtime.settings import load_settings


@click.group("pack")
def command() -> None:
    """Start or check a content pack. No server is needed.

    \b
    Example:
      proofbar pack new mine --extends sleepy
      proofbar pack check mine
    """


@command.command()
@click.argument("name")
@click.option("--extends", default=DEFAULT, show_default=True, help="The pack to build on.")
@click.option("--language", "code", help="Also copy out all wording under this code, to translate or reword.")
@json_option
def new(name: str, extends: str, code: str | None, as_json: bool) -> None:
    """Start a pack in the server's packs folder, or at a path.

    \b
    Example:
      proofbar pack new mine
      proofbar pack new french --language fr
    """
    packs = _packs_folder()
    file = start_pack(name.strip(), extends.strip(), packs, code and code.strip().lower())
    folder = file.parent
    if as_json:
        print_json({"name": folder.name, "file": str(file)})
        return
    click.echo(file)
    if code:
        say("The wording is in the folder beside it.", "全部文案在它旁边的文件夹里。", err=True)
    say(
        f"Edit that file, then run: proofbar pack check {name}",
        f"修改这个文件，然后运行：proofbar pack check {name}",
        err=True,
    )
    if folder.parent != packs:
        say(
            f"To give it to a companion, move it into {packs}",
            f"想让伙伴用上它，请把它移到 {packs}",
            err=True,
        )


@command.command()
@click.argument("packs", nargs=-1)
@json_option
def check(packs: tuple[str, ...], as_json: bool) -> None:
    """Name every mistake in packs, given by name or folder. With none, check them all.

    \b
    Example:
      proofbar pack check mine
    """
    folder = _packs_folder()
    reports = [_report(name.strip(), folder) for name in packs or folders_by_name(folder)]
    if as_json:
        print_json({"items": reports})
    else:
        for report in reports:
            click.echo("\n".join(_lines(report)))
    sys.exit(0 if all(report["ok"] for report in reports) else 1)


@command.command()
def reference() -> None:
    """Print every key that a pack may hold, as Markdown.

    \b
    Example:
      proofbar pack reference
    """
    click.echo(pack_reference(), nl=False)


def _packs_folder() -> Path:
    return load_settings().home / "packs"


def _report(name: str, packs: Path) -> dict[str, Any]:
    try:
        pack = open_pack(name, packs)
    except BrokenPack as error:
        problems = [
            {"file": each.file, "key": each.key, "cause": each.cause(language())} for each in error.problems
        ]
        return {"pack": name, "ok": False, "problems": problems}
    held = {"ingredients": len(pack.ingredients), "drinks": len(pack.drinks), "languages": list(pack.words)}
    return {"pack": name, "ok": True, "problems": [], **held, "untranslated": untranslated(pack)}


def _lines(report: dict[str, Any]) -> list[str]:
    if report["ok"]:
        summary = pick(
            "{pack}: no mistakes. {ingredients} ingredients, {drinks} drinks, languages: {listed}",
            "{pack}：没有问题。原料 {ingredients} 种，饮品 {drinks} 款，语言：{listed}",
        )
        borrowed = pick("  Still in English under words.{}: {}", "  words.{} 里仍是英文的：{}")
        return [
            summary.format(**report, listed=", ".join(report["languages"])),
            *(borrowed.format(code, ", ".join(keys)) for code, keys in report["untranslated"].items()),
        ]
    heading = pick("{pack} does not load:", "{pack} 无法加载：").format(**report)
    return [heading, *("  " + ": ".join(filter(None, each.values())) for each in report["problems"])]
