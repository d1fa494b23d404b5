"""Laying packs over one another, and remembering which file said what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofbar.packs.reading.files import Source, Table, parse
from proofbar.packs.reading.problems import BrokenPack, Key, Mistake, Problem
from proofbar.taste.cues import ANY, CUES

DEEPEST_KEY = 12

# The engine can do without any entry of these. It counts on every other key.
_CATALOGUES = {
    ("drinks",),
    ("ingredients",),
    ("foods",),
    ("pantry",),
    ("kinds",),
    *(("apps", table) for table in ("side_prompts", "wrappers")),
}


@dataclass(frozen=True)
class Layer:
    """One pack's own files, joined."""

    table: Table
    origins: dict[Key, str]
    """The file in which each key first stands."""


def join(sources: Sequence[Source]) -> Layer:
    """Files of one pack may share tables but not values, so their order never decides one."""
    layer = Layer({}, {})
    problems: list[Problem] = []
    for source in sources:
        try:
            mistakes = _add(parse(source), layer.table, (), source.name, layer.origins)
            problems.extend(Problem(source.name, mistake) for mistake in mistakes)
        except BrokenPack as error:
            problems.extend(error.problems)
    if problems:
        raise BrokenPack(problems)
    _move_renamed_keys(layer)
    _drop_retired_tables(layer)
    return layer


def overlay(under: Table, over: Table, at: Key = ()) -> Table:
    """Tables merge key by key and other values replace. `false` takes an entry out of a catalogue."""
    merged = dict(under)
    for key, value in over.items():
        if value is False and at in _CATALOGUES and key in under:
            del merged[key]
        elif isinstance(value, dict) and isinstance(under.get(key), dict) and not _whole((*at, key), value):
            merged[key] = overlay(under[key], value, (*at, key))
        else:
            merged[key] = value
    return merged


def file_of(key: Key, layers: Sequence[Layer]) -> str:
    """The last file to state this key, or as much of it as any file states."""
    prefixes = (key[:length] for length in range(len(key), -1, -1))
    return next(layer.origins[at] for at in prefixes for layer in reversed(layers) if at in layer.origins)


def _whole(at: Key, table: Table) -> bool:
    """Inherited entries would spoil a recipe, or a table of wordings that brings its own fallback."""
    match at:
        case ("drinks" | "foods" | "kinds", _, "recipe"):
            return True
        case ("words", _, "taste", name):
            return name in CUES and ANY in table
    return False


def _add(new: Table, into: Table, at: Key, file: str, origins: dict[Key, str]) -> Iterator[Mistake]:
    origins.setdefault(at, file)
    if len(at) > DEEPEST_KEY:
        yield Mistake(at, "No key of a pack is nested this deep.", "内容包里没有嵌套这么深的键。")
        return
    for key, value in new.items():
        here = (*at, key)
        if isinstance(value, dict) and isinstance(into.setdefault(key, {}), dict):
            yield from _add(value, into[key], here, file, origins)
        elif key in into:
            other = origins[here]
            yield Mistake(
                here, f"This is also set in {other}. Keep one.", f"{other} 里也写了这一项，请只留一处。"
            )
        else:
            into[key] = value
            origins[here] = file


def _drop_retired_tables(layer: Layer) -> None:
    """Packs written for 0.1 may describe an app's copies of the chat, which are now masked in any layout."""
    if isinstance(apps := layer.table.get("apps"), dict):
        for retired in ("transcripts", "echoes"):
            apps.pop(retired, None)


def _move_renamed_keys(layer: Layer) -> None:
    """Packs written for 0.1 may word the cup in hand under `history` as well as under `body.cups`."""
    languages = layer.table["words"] if isinstance(layer.table.get("words"), dict) else {}
    for language, words in languages.items():
        match words:
            case {"history": {"in_hand": _} as history}:
                languages[language] = overlay({"body": {"cups": {"in_hand": history.pop("in_hand")}}}, words)
                file = layer.origins["words", language, "history", "in_hand"]
                layer.origins.setdefault(("words", language, "body", "cups", "in_hand"), file)
