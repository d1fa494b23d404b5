"""Can a reader tell the companion's state from its replies? One model plays, and another judges blind.

    uv run python -m benchmarks.replies FOLDER --url https://api.example.com/v1 --key KEY --model NAME

Requests and answers are kept in FOLDER as JSON lines, so a run that breaks off goes on where it stopped.
Without --url it only writes the requests and says which answers it waits for: get them any way you like.
"""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2s
from pathlib import Path
from typing import Any

import anthropic
import click
import openai

from benchmarks.replies.cases import Message, cases
from benchmarks.replies.scoring import Result, question, report, verdict_in

Ask = Callable[[list[Message]], str]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--url", help="The provider's address, as its SDK takes it.")
@click.option("--key", envvar="PROVIDER_KEY", default="none", help="Or set PROVIDER_KEY.")
@click.option("--protocol", type=click.Choice(["openai", "anthropic"]), default="openai", show_default=True)
@click.option("--model", help="The model that plays.")
@click.option("--judge", help="The model that judges.  [default: the same]")
def main(
    folder: Path, url: str | None, key: str, protocol: str, model: str | None, judge: str | None
) -> None:
    if url and not model:
        raise click.UsageError("--url needs --model.")
    player, referee = (
        _asker(url, key, protocol, name) if url and name else None for name in (model, judge or model)
    )
    trial = list(cases())
    replies = _answers(folder, "play", [case.messages for case in trial], player)
    verdicts = _answers(folder, "judge", list(map(question, trial, replies)), referee)
    click.echo("\n".join(report(list(map(Result, trial, replies, map(verdict_in, verdicts))))))


def _answers(folder: Path, stage: str, requests: Sequence[list[Message]], ask: Ask | None) -> list[str]:
    """A request's id is its hash. That hides its state, shuffles the file, and outdates stale answers."""
    ids = [blake2s(json.dumps(messages).encode(), digest_size=5).hexdigest() for messages in requests]
    asked, answered = folder / f"{stage}.requests.jsonl", folder / f"{stage}.answers.jsonl"
    lines = answered.read_text(encoding="utf-8-sig").split("\n") if answered.exists() else []
    answers = {row["id"]: row["answer"] for row in map(json.loads, filter(str.strip, lines))}
    missing = {
        id_: messages
        for id_, messages in sorted(zip(ids, requests, strict=True), key=lambda pair: pair[0])
        if id_ not in answers
    }
    if missing:
        folder.mkdir(parents=True, exist_ok=True)
        asked.write_text(
            "".join(_line(id=id_, messages=each) for id_, each in missing.items()), encoding="utf-8"
        )
        if ask is None:
            shape = '{"id": …, "answer": …}'
            raise click.ClickException(f"Answer each line of {asked} in {answered}, as {shape}.")
        with ThreadPoolExecutor(4) as pool, answered.open("a", encoding="utf-8") as file:
            for id_, answer in zip(missing, pool.map(ask, missing.values()), strict=True):
                answers[id_] = answer
                file.write(_line(id=id_, answer=answer))
    return [answers[id_] for id_ in ids]


def _line(**fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def _asker(url: str, key: str, protocol: str, model: str) -> Ask:
    def by_openai(messages: Any) -> str:
        with openai.OpenAI(base_url=url, api_key=key) as client:
            return (
                client.chat.completions.create(model=model, messages=messages).choices[0].message.content
                or ""
            )

    def by_anthropic(messages: Any) -> str:
        system = "".join(each["content"] for each in messages if each["role"] == "system") or anthropic.omit
        turns = [each for each in messages if each["role"] != "system"]
        with anthropic.Anthropic(base_url=url, api_key=key) as client:
            answer = client.messages.create(model=model, max_tokens=2000, system=system, messages=turns)
        return "".join(block.text for block in answer.content if block.type == "text")

    return by_anthropic if protocol == "anthropic" else by_openai


if __name__ == "__main__":
    main()
