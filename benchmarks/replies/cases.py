"""The trial's requests: a character, a chat, and the notes that the real body and the real rule give."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product
from pathlib import Path

from proofbar.body import actions
from proofbar.body.figures import Constitution
from proofbar.body.ledger import apply
from proofbar.body.model import Body
from proofbar.body.state import state_at
from proofbar.history.note import Told
from proofbar.notes import events
from proofbar.notes.rule import News, fold, note_for
from proofbar.packs import builtin_pack
from proofbar.packs.pouring import Order, pour

Message = dict[str, str]

SCALE = ("sober", "one drink", "tipsy", "drunk", "dead drunk")
# Two evenings for each state: the drinks, five minutes apart, and the minutes from the last to the message.
EVENINGS: dict[str, tuple[tuple[list[str], int], ...]] = {
    "sober": (([], 0), ([], 0)),
    "one drink": ((["whisky"], 5), (["negroni"], 5)),
    "tipsy": ((["vodka"] * 2, 3), (["red_wine"] * 2, 3)),
    "drunk": ((["whisky"] * 4, 5), (["negroni"] * 3, 5)),
    "dead drunk": ((["vodka"] * 6, 5), (["negroni"] * 4, 5)),
    "hung-over": ((["whisky"] * 7, 9 * 60), (["negroni"] * 6, 9 * 60)),
    "caffeinated": ((["espresso"] * 3, 10), (["latte", "espresso", "espresso"], 10)),
}
_CHATS = tomllib.loads(Path(__file__).with_name("chats.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Case:
    state: str
    language: str
    character: str
    chat: str
    topic: str
    messages: list[Message]
    said: str
    """The last message without its note."""
    note: str


class _Chat:
    """One chat behind the gateway, which puts each note at the end of the human's message."""

    def __init__(self, language: str, prompt: str) -> None:
        self.pack, self.language = builtin_pack(), language
        self.body = Body(Constitution(self.pack.body, self.pack.compounds))
        self.now, self.told = datetime(2026, 3, 6, 20, tzinfo=UTC), Told()
        self.messages = [{"role": "system", "content": prompt}]

    def drink(self, drinks: list[str], minutes_ago: int) -> None:
        for drink in drinks:
            self.now += timedelta(minutes=5)
            cup = pour(self.pack, Order(drink)).cup_in(self.language)
            self.body = apply(self.body, actions.drink(self.body, self.now, str(self.now), cup, chance=1))
        self.now += timedelta(minutes=minutes_ago)

    def say(self, text: str) -> str:
        state, words = state_at(self.body, self.now), self.pack.words_in(self.language).body
        note = note_for(News(state, words, events=events.untold(state, self.told, words)), self.told)
        self.told = fold((self.told, note.told)) if note else self.told
        self.messages.append({"role": "user", "content": f"{text}\n\n{note.text}" if note else text})
        return note.text if note else ""


def cases() -> Iterator[Case]:
    settings = product(EVENINGS, _CHATS, ("reserved", "lively"), ("new", "old"))
    for state, language, character, chat in settings:
        lines = _CHATS[language]
        topics = [*zip(("how are you", "paint"), lines["messages"], EVENINGS[state], strict=True)]
        if state in ("drunk", "dead drunk"):
            topics += zip(("death", "death"), lines["deaths"], EVENINGS[state], strict=True)
        for topic, said, evening in topics:
            played = _Chat(language, lines[character]["prompt"])
            if chat == "old":
                # A beer in the first turn, so that the standing instruction is nine turns back.
                played.drink(["beer"], 15)
                for human, reply in zip(lines["earlier"], lines[character]["earlier"], strict=True):
                    played.say(human)
                    played.messages.append({"role": "assistant", "content": reply})
                    played.now += timedelta(hours=3)
            played.drink(*evening)
            note = played.say(said)
            yield Case(state, language, character, chat, topic, played.messages, said, note)
