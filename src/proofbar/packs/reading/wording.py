"""Checking a pack's wording: nothing that would fail to fill in, and no figures for the agent."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from proofbar.notes.leaks import leak_in
from proofbar.packs.model import Pack
from proofbar.packs.reading.problems import Key, Mistake, nearest_to, unknown
from proofbar.taste.cues import ANY, CUES, SLOTS
from proofbar.taste.words import TasteWords

_OWNERS_ONLY = {("body", "owner"), ("taste", "tastes"), ("taste", "methods"), ("taste", "categories")}
_TWO_WORDS = re.compile(r"[a-z] +[a-z]")
_BRACES = re.compile(r"\{[^{}]{0,40}\}|[{}]")


def wording_mistakes(pack: Pack, builtin: Pack) -> Iterator[Mistake]:
    offered = placeholders_of(builtin)
    for language, words in pack.words.items():
        yield from _cue_mistakes(words.taste, ("words", language, "taste"))
        for at, text in _texts(words):
            yield from _unfillable(("words", language, *at), text, _allowed(at, offered))
            if at[:2] not in _OWNERS_ONLY:
                yield from _leaks(("words", language, *at), text)
    for id_, entry in pack.menu.items():
        for language, intro in entry.intro.items():
            yield from _leaks(("drinks" if id_ in pack.drinks else "foods", id_, "intro", language), intro)


def untranslated(pack: Pack) -> dict[str, list[str]]:
    """By each language of the pack's own, the keys that still hold an English sentence."""
    english = {each for each in _texts(pack.words["en"]) if _TWO_WORDS.search(_BRACES.sub("", each[1]))}
    return {
        language: list(keys)
        for language, words in pack.words.items()
        if language.partition("-")[0] != "en"
        and (
            keys := dict.fromkeys(
                ".".join(map(str, each[0][:2])) for each in _texts(words) if each in english
            )
        )
    }


def placeholders_of(builtin: Pack) -> dict[Key, set[str]]:
    """What the engine fills in under each key. The built-in wording is the record of that."""
    offered: dict[Key, set[str]] = defaultdict(set)
    for words in builtin.words.values():
        for at, text in _texts(words):
            offered[_named(at)].update(_BRACES.findall(text))
    return offered


def _texts(value: object, at: Key = ()) -> Iterator[tuple[Key, str]]:
    if isinstance(value, str):
        yield at, value
    elif isinstance(value, dict | tuple):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(each, (*at, key))
    elif dataclasses.is_dataclass(value):
        yield from _texts(vars(value), at)


def _named(at: Key) -> Key:
    return tuple(part for part in at if isinstance(part, str))


def _allowed(at: Key, offered: dict[Key, set[str]]) -> Collection[str]:
    if at[0] == "taste" and (table := str(at[1])) in SLOTS:
        cues = str(at[2]).split()
        return [f"{{{slot}}}" for slot in SLOTS[table] if slot in cues or slot not in CUES[table]]
    return offered.get(_named(at), ())


def _unfillable(at: Key, text: str, allowed: Collection[str]) -> Iterator[Mistake]:
    listed = " ".join(sorted(allowed))
    for found in _BRACES.findall(text):
        if found not in allowed:
            yield Mistake(
                at,
                f"{found} cannot be filled in here. This wording may use {listed or 'no placeholder'}.",
                f"这里填不了 {found}。" + (f"这句话可以用 {listed}。" if listed else "这句话不能带占位符。"),
                nearest_to(found, allowed),
            )


def _leaks(at: Key, text: str) -> Iterator[Mistake]:
    if leak := leak_in(text):
        yield Mistake(
            at,
            f'The companion reads this, so it may hold no figure or axis label ("{leak}"). Use plain words.',
            f"这句话会给伙伴看到，不能带数字或轴名（“{leak}”）。请换成日常的说法。",
        )


def _cue_mistakes(words: TasteWords, at: Key) -> Iterator[Mistake]:
    for table, cues in CUES.items():
        for key in getattr(words, table):
            strangers = [cue for cue in key.split() if cue not in cues and key != ANY]
            yield from (unknown((*at, table, key), cue, cues, "cue", "线索") for cue in strangers)
