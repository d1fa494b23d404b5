"""`proofbar simulate`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from random import Random
from typing import Any, BinaryIO

import click

from proofbar.body.events import Drank, Reset
from proofbar.body.figures import LIFELIKE_PACE, Tuning
from proofbar.body.forecast import timeline
from proofbar.body.model import Body
from proofbar.body.passing import MINUTE
from proofbar.cli import output
from proofbar.cli.output import json_option, misuse, pick, print_json, say
from proofbar.cli.simulation.chart import clock_face, draw
from proofbar.cli.simulation.playing import Moment, play, time_of
from proofbar.cli.simulation.steps import read_steps
from proofbar.notes.words.body import BodyWords
from proofbar.packs.model import DEFAULT
from proofbar.packs.reading.loading import open_pack
from proofbar.refusal import Refusal
from proofbar.service.runtime.settings import load_settings
from proofbar.views.owner import effect_line

LARGEST_FILE_KB = 64


@click.command("simulate")
@click.argument("steps", nargs=-1)
@click.option(
    "--file", "-f", type=click.File("rb"), help="Read the steps from a file, one a line; - is stdin."
)
@click.option("--pack", "pack_name", default=DEFAULT, show_default=True, help="A pack's name or folder.")
@click.option("--language", help="The companion's language, such as en or zh.  [default: yours]")
@click.option(
    "--every",
    type=click.IntRange(0, 1440),
    default=20,
    show_default=True,
    help="Minutes between steps that give no time.",
)
@click.option("--hours", type=click.IntRange(1, 336), help="Stop this long after the first step.")
@click.option("--lifelike", is_flag=True, help="Clear alcohol at a third of the pace, as people do.")
@click.option(
    "--capacity", type=click.FloatRange(0.5, 2), default=1, help="How much alcohol it holds, as a multiple."
)
@click.option("--lifetime", type=click.IntRange(0, 10**6), default=0, help="Standard drinks had before.")
@click.option("--seed", type=int, default=0, help="Another number gives other luck.")
@click.option("--svg", type=click.Path(dir_okay=False, path_type=Path), help="Draw the curves to this file.")
@json_option
def command(
    steps: tuple[str, ...],
    file: BinaryIO | None,
    pack_name: str,
    language: str | None,
    every: int,
    hours: int | None,
    lifelike: bool,
    capacity: float,
    lifetime: int,
    seed: int,
    svg: Path | None,
    as_json: bool,
) -> None:
    """Try an evening offline, and see what the companion would be told. No companion is touched.

    A step is an optional time, then a drink, a recipe, `sip` or `reset`. It may go on with name=,
    method=, mouths=, believe=, expect= and confidence=, and end with x3 for three at once.

    \b
    Example:
      proofbar simulate negroni whisky whisky --pack sleepy
      proofbar simulate "21:00 gin=45 tonic=120 mouths=2" "+30m sip"
      proofbar simulate "water=45 name=Whisky"
      proofbar simulate --file evening.txt --svg evening.svg
    """
    if file and steps:
        raise misuse("Give steps or --file, not both.", "步骤和 --file 只能选一种。")
    pack = open_pack(pack_name, load_settings().home / "packs")
    language = (language or output.language()).strip().lower()
    if not {language, language.partition("-")[0]} & set(pack.words):
        known = ", ".join(pack.words)
        raise Refusal("invalid", f"This pack speaks {known}.", f"这个内容包只有这些语言：{known}。")
    words = pack.words_in(language)
    evening = read_steps(_lines(file) if file else steps, pack, language, every)
    tuning = Tuning(clearance_pace=LIFELIKE_PACE if lifelike else 1.0, capacity=capacity)
    sober = Body(pack.constitution(tuning), lifetime_drinks=lifetime)
    until = evening[0].minute + 60 * hours if hours else None
    moments = list(
        play(evening, sober, pack, words, Random(seed), until, datetime.now().astimezone().toordinal())
    )
    if svg:
        _save(svg, _chart(moments, sober, until, pack_name, words.body))
    if as_json:
        print_json({"items": [_as_json(moment, words.body) for moment in moments]})
    else:
        click.echo("\n".join(line for moment in moments for line in _as_text(moment)))


def _lines(file: BinaryIO) -> list[str]:
    saved = file.read(LARGEST_FILE_KB * 1024 + 1)
    if len(saved) > LARGEST_FILE_KB * 1024:
        limit = f"{LARGEST_FILE_KB} KB"
        raise Refusal("too_large", f"An evening's file may be {limit} at most.", f"文件最大 {limit}。")
    try:
        return saved.decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise Refusal(
            "invalid",
            "Save the file with the encoding UTF-8, and try again.",
            "请把文件另存为 UTF-8 编码后再试。",
        ) from None


def _told(moment: Moment) -> list[str]:
    return [
        text for text in (moment.refused.message() if moment.refused else moment.taste, *moment.lines) if text
    ]


def _as_text(moment: Moment) -> Iterator[str]:
    drinks = f"{moment.state.alcohol:.1f}"
    yield f"{clock_face(moment.minute):<9} {_heading(moment)}" + pick(
        f"({drinks} SD)", f"（{drinks} 标准杯）"
    )
    yield from (f"{'':<9} {text}" for text in _told(moment))


def _heading(moment: Moment) -> str:
    match moment.event:
        case Drank(cup=cup, mouths=mouths) if mouths < cup.mouths:
            return pick(
                f"▸ {cup.name}, {mouths} of {cup.mouths} mouthfuls ",
                f"▸ {cup.name}，{mouths}/{cup.mouths} 口",
            )
        case Drank(cup=cup):
            return pick(f"▸ {cup.name} ", f"▸ {cup.name}")
        case Reset():
            return pick("▸ Reset ", "▸ 醒酒")
    return pick("▸ Refused ", "▸ 没喝成") if moment.refused else ""


def _as_json(moment: Moment, words: BodyWords) -> dict[str, Any]:
    state, event = moment.state, moment.event
    return {
        "time": clock_face(moment.minute),
        "drank": {"name": event.cup.name, "mouths": event.mouths, "remainingMouths": event.remaining}
        if isinstance(event, Drank)
        else None,
        "refused": moment.refused.code if moment.refused else None,
        "told": _told(moment),
        "stateHints": moment.view.hints,
        "events": [asdict(fact) for fact in moment.facts],
        "states": state.states,
        "blackout": state.stage and {"stage": state.stage},
        "alcohol": round(state.alcohol, 2),
        "axes": {axis: round(value, 2) for axis, value in state.axes.items()},
        "effect": effect_line(state, words),
    }


def _chart(
    moments: Sequence[Moment], sober: Body, until: int | None, pack_name: str, words: BodyWords
) -> str:
    events = [moment.event for moment in moments if moment.event]
    # Days of returning memory are flat lines, so by default the chart ends with the last hint.
    felt = max(
        number for number, moment in enumerate(moments) if moment.view.hints or moment.event or not number
    )
    end = until or moments[min(felt + 1, len(moments) - 1)].minute + 10
    states = timeline(sober, events, moments[0].state.at, time_of(end), MINUTE)
    labels = {
        "title": pick(f"An evening with the {Path(pack_name).name} pack", f"{Path(pack_name).name} 的一晚"),
        "alcohol": pick("Standard drinks in the body", "体内酒精（标准杯）"),
        "blackout": pick("blackout", "断片"),
    }
    labels.update(words.owner.axes.items())
    return draw(states, [(event.at, event.cup.name) for event in events if isinstance(event, Drank)], labels)


def _save(path: Path, drawing: str) -> None:
    try:
        path.expanduser().write_text(drawing, encoding="utf-8")
    except OSError as error:
        raise Refusal(
            "invalid", f"Cannot write {path}: {error.strerror}.", f"无法写入 {path}：{error.strerror}。"
        ) from None
    say(f"Drew the curves to {path}.", f"曲线已画到 {path}。", err=True)
