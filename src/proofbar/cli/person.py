"""`proofbar person`."""

import json
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

from proofbar.cli.output import failure, json_option, language, pick, print_json, print_table, say
from proofbar.hosts import readers
from proofbar.hosts.connection import Connection, connection_in, folder_of
from proofbar.hosts.readers.audit import audit
from proofbar.hosts.readers.lines import lines_of, object_in
from proofbar.person.parser import parse
from proofbar.refusal import Refusal

if TYPE_CHECKING:
    from proofbar.cli.client import Client

_FOLLOW_SECONDS = 2
_ZH = {
    "energy": "精力",
    "focus": "注意力",
    "stress": "压力",
    "mood": "心情",
    "health": "身体",
    "hunger": "饥饿",
    "sleep": "睡眠",
    "drink": "喝酒",
    "low": "低",
    "mid": "中",
    "high": "高",
    "tired": "疲惫",
    "energetic": "精神好",
    "distracted": "分心",
    "focused": "专注",
    "calm": "放松",
    "stressed": "压力大",
    "anxious": "焦虑",
    "scared": "害怕",
    "sad": "低落",
    "angry": "生气",
    "annoyed": "心烦",
    "lonely": "孤单",
    "happy": "开心",
    "ill": "生病",
    "pain": "疼痛",
    "hungry": "饿了",
    "sleepless": "睡不着",
    "tipsy": "有醉意",
    "middling": "一般",
}


@click.group("person")
def command() -> None:
    """See, read and erase what is known of a person.

    \b
    Example:
      proofbar person status
    """


@command.command("parse")
def parse_lines() -> None:
    """Show what the parser finds: one {"text": ...} a line in, one answer a line out. Offline.

    \b
    Example:
      echo '{"text": "so tired rn"}' | proofbar person parse
    """
    failed = False
    for number, (line, _) in enumerate(lines_of(sys.stdin.buffer), 1):
        if line.isspace():
            continue
        text = object_in(line).get("text")
        if not isinstance(text, str):
            failed, text = True, ""
            say(
                f'Line {number} is not UTF-8 JSON like {{"text": "…"}}, or is over 16 MiB.',
                f'第 {number} 行不是 {{"text": "…"}} 这样的 UTF-8 JSON，或者超过了 16 MiB。',
                err=True,
            )
        # A bad line is answered too, so that the answers stay in step with the input.
        found = {kind: [item._asdict() for item in items] for kind, items in parse(text)._asdict().items()}
        click.echo(json.dumps(found))
    sys.exit(failed)


@command.command()
@click.argument("name", required=False)
@json_option
def status(name: str | None, as_json: bool) -> None:
    """Show how a person is now, and until when each report counts.

    \b
    Example:
      proofbar person status me
    """
    client, name = _find(name)
    state = client.call("GET", f"/api/people/{quote(name, safe='')}/state")
    if as_json:
        print_json(state)
    else:
        headers = (name, pick("Now", "现在"), pick("Until", "有效至"))
        print_table(
            headers, ((_word(dimension), *_shown(client, known)) for dimension, known in state.items())
        )


@command.command()
@click.argument("name", required=False)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
def forget(name: str | None, yes: bool, as_json: bool) -> None:
    """Erase all of a person's evidence, and their part of stored notes.

    \b
    Example:
      proofbar person forget me
    """
    client, name = _find(name)
    question = pick(f"Erase everything known of “{name}”, for good?", f"要永久清除关于“{name}”的全部记录吗？")
    if not yes:
        click.confirm(question, abort=True, err=True)
    answer = client.call("DELETE", f"/api/people/{quote(name, safe='')}/evidence")
    if as_json:
        print_json(answer)
    else:
        say(f"Items erased: {answer['erased']}.", f"已清除 {answer['erased']} 条记录。")


@command.command()
@click.argument("host", type=click.Choice(list(readers.READERS), case_sensitive=False))
@click.option("--path", type=click.Path(path_type=Path), help="The log, if it is not in the usual place.")
@click.option("--follow", "-f", is_flag=True, help="Keep reading until stopped.")
@json_option
def read(host: str, path: Path | None, follow: bool, as_json: bool) -> None:
    """Report new messages from a host's own logs, each at its own time.

    It uses the key that `proofbar connect` installed, or else PROOF_KEY.

    \b
    Example:
      proofbar person read hermes --follow
    """
    folder = folder_of(host)
    log = (path or folder / readers.READERS[host].log).absolute()
    connection = connection_in(folder) or _own_connection()
    trouble = ""
    while True:
        try:
            tally, trouble = _read(host, folder, log, connection), ""
            if tally.reported or not follow:
                counted = pick(
                    f"New messages: {tally.messages}. With evidence: {tally.reported}.",
                    f"新消息 {tally.messages} 条，其中 {tally.reported} 条提到了状态。",
                )
                click.echo(json.dumps(asdict(tally)) if as_json else counted)
        except Refusal as refusal:
            if not follow or refusal.code not in ("unavailable", "not_found"):
                raise
            if trouble != (trouble := refusal.message(language())):
                say(trouble, trouble, err=True)
        if not follow:
            return
        time.sleep(_FOLLOW_SECONDS)


@command.command("audit")
@click.argument("log")
@json_option
def audit_log(log: str, as_json: bool) -> None:
    """Count what the parser finds in a chat log. Offline; it prints no text and stores nothing.

    LOG is `hermes`, `codex`, the path of one of their logs, or a file with one {"text": ...} a line.

    \b
    Example:
      proofbar person audit codex
    """
    path = folder_of(log) / readers.READERS[log].log if log in readers.READERS else Path(log)
    connection = connection_in(folder_of("hermes"))
    try:
        counts = audit(path, connection.senders if connection else ())
    except OSError as error:
        raise _unusable(error) from None
    totals = {
        "messages": counts.messages,
        "withEvidence": counts.with_evidence,
        "unreadable": counts.unreadable,
    }
    if as_json:
        print_json(totals | {"reports": counts.reports, "transitions": counts.transitions})
        return
    rows = [
        (pick("With evidence", "提到状态"), counts.with_evidence),
        *((" ".join(map(_word, kind.split(":"))), count) for kind, count in sorted(counts.reports.items())),
        *(
            (_word(each) + pick(" ended", " 解除"), count)
            for each, count in sorted(counts.transitions.items())
        ),
        (pick("Unreadable lines", "读不了的行"), counts.unreadable),
    ]
    print_table(
        (pick("Messages", "消息"), str(counts.messages)), ((name, str(count)) for name, count in rows)
    )


def _read(host: str, folder: Path, log: Path, connection: Connection) -> readers.Tally:
    try:
        return readers.read(host, folder, log, connection)
    except OSError as error:
        raise _unusable(error) from None


def _unusable(error: OSError) -> Refusal:
    cause = f"{error.filename} ({error.strerror})"
    return Refusal("invalid", f"Cannot use {cause}. Check the path.", f"无法使用 {cause}，请检查路径。")


def _own_connection() -> Connection:
    from proofbar.cli.client import agent_key, server_url

    return Connection(server_url(), agent_key())


def _find(name: str | None) -> tuple["Client", str]:
    # Imported here, so that the offline commands start without the settings library.
    from proofbar.cli.client import owner_client

    client = owner_client()
    people = [name] if name else client.call("GET", "/api/people")["items"]
    if len(people) == 1:
        return client, people[0]
    if people:
        raise click.ClickException(pick("Name one of: ", "请指定其中一个：") + ", ".join(people))
    raise failure(
        "No companion senses anyone yet. Link one: proofbar agent set --person me",
        "还没有伙伴在感知任何人。请先关联：proofbar agent set --person me",
    )


def _word(english: str) -> str:
    return pick(english, _ZH[english])


def _shown(client: "Client", known: dict[str, Any] | None) -> tuple[str, str]:
    if known is None:
        return pick("unknown", "未知"), ""
    if source := known["derivedFrom"]:
        said = _word(known["label"]) + pick(f" (from {source})", f"（由{_ZH[source]}推得）")
    else:
        said = _word(known["label"] or known["band"]) + (
            "" if known["value"] is None else f" ({known['value'] * 10:g}/10)"
        )
    return said, client.local_time(known["expiresAt"])
