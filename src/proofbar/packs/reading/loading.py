"""From folders to a checked pack."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import chain, islice
from pathlib import Path

from proofbar.packs.model import DEFAULT, Food, Pack, fold
from proofbar.packs.reading.checks import mistakes_in
from proofbar.packs.reading.files import Source, read_sources
from proofbar.packs.reading.languages import completed
from proofbar.packs.reading.merging import Layer, file_of, join, overlay
from proofbar.packs.reading.problems import MOST_MISTAKES, BrokenPack, Mistake, Problem, unknown
from proofbar.packs.reading.schema import validate
from proofbar.packs.reading.wording import wording_mistakes

BUILTIN = Path(__file__).parents[1] / "builtin"
CHARACTERS = Path(__file__).parents[1] / "characters"
PACK_NAME = re.compile(r"[^\W_][\w-]{0,39}")
LONGEST_CHAIN = 8
MOST_LANGUAGES = 40

_CIRCLE = Mistake(
    ("extends",),
    f"Packs may not extend one another in a circle, or more than {LONGEST_CHAIN} deep.",
    f"内容包不能循环继承，也不能超过 {LONGEST_CHAIN} 层。",
)
_BABEL = Mistake(
    ("words",), f"A pack may have {MOST_LANGUAGES} languages at most.", f"最多 {MOST_LANGUAGES} 种语言。"
)


@dataclass(frozen=True)
class Loaded:
    pack: Pack
    sources: list[list[Source]]
    """The files of each pack in the chain above the built-in one, lowest first."""


@cache
def builtin_pack() -> Pack:
    return _typed([_builtin_layer()])


def load_pack(folder: Path, packs: Path | None = None) -> Pack:
    return load(folder, packs).pack


def open_pack(name_or_path: str, packs: Path) -> Pack:
    """The pack that a user means, by its name among `packs` and the shipped ones, or by its folder."""
    return load_pack(locate(name_or_path, packs), packs)


def locate(name_or_path: str, packs: Path) -> Path:
    known = folders_by_name(packs)
    if Path(name_or_path).name == name_or_path and (name := _as_known(name_or_path, known)) in known:
        return known[name]
    path = Path(name_or_path).expanduser()
    if path.exists():
        return path.resolve() if path.is_dir() else path.resolve().parent
    raise BrokenPack([Problem("", unknown((), name_or_path, known, "pack or folder", "内容包或文件夹"))])


def folders_by_name(*shelves: Path) -> dict[str, Path]:
    """Every pack within reach. The owner's come before shipped ones of the same name, but for the default."""
    found = {
        folder.name: folder
        for shelf in (CHARACTERS, *shelves)
        for folder in sorted(shelf.glob("[!._]*"))
        if folder.is_dir() and folder.name != DEFAULT
    }
    return {DEFAULT: BUILTIN, **found}


def load(folder: Path, packs: Path | None = None, visit: Callable[[str], None] = lambda _: None) -> Loaded:
    """Follow `extends` among the pack's neighbours, `packs` and the shipped ones. `visit` hears each name."""
    folder = folder.absolute()
    known = folders_by_name(*filter(None, [packs]), folder.parent)
    passed: list[Path] = []
    sources: list[list[Source]] = []
    layers: list[Layer] = []
    while folder != BUILTIN:
        passed.append(folder)
        sources.insert(0, read_sources(folder))
        layers.insert(0, join(sources[0]))
        name = _as_known(str(layers[0].table.get("extends", DEFAULT)), known)
        if name in known or PACK_NAME.fullmatch(name):
            visit(name)
        # A pack that takes a shipped pack's name may still build on that one.
        parent = folders_by_name().get(name) if name == folder.name else known.get(name)
        if parent is None or parent in passed or (parent != BUILTIN and len(passed) == LONGEST_CHAIN):
            mistake = _CIRCLE if name in known else unknown(("extends",), name, known, "pack", "内容包")
            raise BrokenPack([Problem(file_of(("extends",), layers[:1]), mistake)])
        folder = parent
    return Loaded(_build(layers), sources)


def rebuild(sources: Sequence[Sequence[Source]]) -> Pack:
    return _build([join(each) for each in sources])


def _as_known(typed: str, known: Collection[str]) -> str:
    return typed if typed in known else next((name for name in known if fold(name) == fold(typed)), typed)


@cache
def _builtin_layer() -> Layer:
    return join(read_sources(BUILTIN))


def _build(layers: Sequence[Layer]) -> Pack:
    layers = [_builtin_layer(), *layers]
    pack = _without_displaced(_typed(layers))
    found = chain(mistakes_in(pack, builtin_pack()), wording_mistakes(pack, builtin_pack()))
    if mistakes := list(islice(found, MOST_MISTAKES)):
        raise _traced(mistakes, layers)
    # An agent's language is kept in lower case, however the pack spells it.
    return replace(pack, words={code.lower(): words for code, words in pack.words.items()})


def _without_displaced(pack: Pack) -> Pack:
    """A built-in dish gives way when a pack takes away one of its ingredients, or gives its id to a drink."""
    builtin, larder = builtin_pack(), pack.larder("foods")

    def stays(dish: Food, original: Food | None) -> bool:
        return original is None or dish.recipe != original.recipe or dish.recipe.keys() <= larder.keys()

    foods = {
        id_: dish
        for id_, dish in pack.foods.items()
        if stays(dish, builtin.foods.get(id_)) and not (id_ in pack.drinks and id_ in builtin.foods)
    }
    kinds = {id_: dish for id_, dish in pack.kinds.items() if stays(dish, builtin.kinds.get(id_))}
    return replace(pack, foods=foods, kinds=kinds)


def _typed(layers: Sequence[Layer]) -> Pack:
    table = {**reduce(overlay, (layer.table for layer in layers)), "about": layers[-1].table.get("about", {})}
    table.pop("extends", None)
    if isinstance(words := table["words"], dict):
        if len(words) > MOST_LANGUAGES:
            raise _traced([_BABEL], layers)
        table["words"] = completed(words, _builtin_layer().table["words"])
    pack = validate(table)
    if not isinstance(pack, Pack):
        raise _traced(pack, layers)
    return pack


def _traced(mistakes: Sequence[Mistake], layers: Sequence[Layer]) -> BrokenPack:
    return BrokenPack([Problem(file_of(each.at, layers), each) for each in dict.fromkeys(mistakes)])
