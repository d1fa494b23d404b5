"""`proofbar status`."""

from typing import Any

import click

from proofbar.cli.client import Client, owner_client
from proofbar.cli.output import json_option, pick, print_json, print_table

_ZH = {
    "pleasure": "愉悦",
    "arousal": "兴奋",
    "closeness": "亲近",
    "guard": "戒备",
    "desire": "欲望",
    "precision": "精度",
    "collapse": "醉倒",
    "blackout": "断片",
    "hangover": "宿醉",
}
_FORECAST = (
    ("canDrinkAt", "Can drink again", "可以再喝"),
    ("soberAt", "Sober at", "预计酒醒"),
    ("hangoverOverAt", "Hangover over", "宿醉消退"),
    ("memoryBackAt", "Memory back", "记忆恢复"),
)


@click.command("status")
@click.argument("agent", required=False)
@json_option
def command(agent: str | None, as_json: bool) -> None:
    """Show how a companion is doing: your numbers, and what it is told.

    \b
    Example:
      proofbar status Mira
    """
    client = owner_client()
    found = client.agent(agent)
    state = client.call("GET", f"/api/agents/{found['id']}/state")
    if as_json:
        print_json(state)
    else:
        print_table((found["name"], state["effect"]), (row for row in _rows(client, state) if row[1]))


def _rows(client: Client, state: dict[str, Any]) -> list[tuple[str, str]]:
    alcohol, lifetime = state["alcohol"], state["lifetimeDrinks"]
    caffeine = round(state["compounds"].get("caffeine", 0))
    cups = [*filter(None, [state["cupInHand"]]), *state["cupsOnBar"], *state["offers"]]
    return [
        (
            pick("Alcohol", "酒精"),
            pick(
                f"{alcohol:.1f} standard drinks ({lifetime:.1f} in all)",
                f"{alcohol:.1f} 标准杯（累计 {lifetime:.1f}）",
            ),
        ),
        (pick("Caffeine", "咖啡因"), f"{caffeine} mg" if caffeine else ""),
        (
            pick("Pushes", "倾向"),
            ", ".join(f"{_word(axis)} {push:+.1f}" for axis, push in state["axes"].items() if round(push, 1)),
        ),
        (pick("States", "状态"), ", ".join(map(_word, state["states"]))),
        (pick("Cups", "手边的酒"), "\n".join(map(_cup, cups))),
        *(
            (pick(en, zh), client.local_time(at))
            for key, en, zh in _FORECAST
            if (at := state["forecast"][key])
        ),
        (pick("It is told", "TA 的感受"), "\n".join(state["stateHints"])),
    ]


def _word(english: str) -> str:
    return pick(english, _ZH[english])


def _cup(cup: dict[str, Any]) -> str:
    name, mouths, minutes = cup["name"], cup["remainingMouths"], cup["minutesLeft"]
    return pick(
        f"{name} (mouthfuls left: {mouths}; cleared in {minutes} min)",
        f"{name}（还剩 {mouths} 口，{minutes} 分钟后收走）",
    )
