"""The reference of every key in a pack, written from the types that check them."""

import ast
import dataclasses
import inspect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from annotated_types import GroupedMetadata

from proofbar.packs.model import Pack
from proofbar.packs.reading.loading import builtin_pack
from proofbar.packs.reading.schema import bare, choices_of, fields_of
from proofbar.packs.reading.wording import placeholders_of
from proofbar.taste.cues import CUES, SLOTS

_OPENING = """\
# Pack reference

Every key that a pack may hold. [packs.md](packs.md) is the guide. This page is the output of
`proofbar pack reference`; do not edit it.

A pack states only what differs from the pack it extends, so *required* matters only in a new entry.
At the top of a pack, `extends` names that pack, and is `"default"` when left out."""
_PLAIN = {str: "text", float: "number", int: "whole number", bool: "true or false"}
_BOUNDS = {"gt": "above {}", "ge": "from {}", "le": "to {}", "max_length": "up to {} long"}

Path = tuple[str, ...]


def reference() -> str:
    sections = (line for kind, path in _tables().items() for line in _section(kind, path))
    return "\n".join([_OPENING, *sections, *_cue_section()]) + "\n"


def _tables() -> dict[Any, Path]:
    """Each kind of table, with the first key at which it stands."""
    found: dict[Any, Path] = {}

    def visit(kind: Any, path: Path) -> None:
        kind = bare(kind)
        if get_origin(kind) is dict:
            visit(get_args(kind)[1], (*path, "<language>" if path == ("words",) else "<key>"))
        elif fields_of(kind) and kind not in found:
            found[kind] = path
            for name, each in fields_of(kind).items():
                visit(each, (*path, name))

    visit(Pack, ())
    return found


def _section(kind: Any, path: Path) -> Iterator[str]:
    classes = [ast.parse(inspect.getsource(each)).body[0] for each in kind.__mro__[:-1]]
    meanings = {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split())
        for written in reversed(classes)
        if isinstance(written, ast.ClassDef)
        for field, below in pairwise(written.body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }
    where = f"`[{'.'.join(path)}]`" if path else "The top of a pack"
    yield from ("", f"## {kind.__name__}", "", f"{where}. {_summary(classes[0])}".strip(), "")
    yield from ("| Key | Value | Default | Meaning |", "|---|---|---|---|")
    for field in dataclasses.fields(kind):
        meaning = meanings.get(field.name, "") + _placeholders(
            (*path, field.name), fields_of(kind)[field.name]
        )
        yield f"| `{field.name}` | {_value(fields_of(kind)[field.name])} | {_default(field)} | {meaning} |"


def _summary(written: ast.stmt) -> str:
    assert isinstance(written, ast.ClassDef)
    return ast.get_docstring(written) or ""


def _value(kind: Any) -> str:
    origin, inside = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return f"{_value(inside[0])} {_bounds(inside[1:])}".strip()
    if origin is Literal or (origin is Union and choices_of(kind)):
        return "one of " + _codes(choices_of(kind))
    if origin in (Union, UnionType):
        return " or ".join(_value(each) for each in inside if each is not NoneType)
    if origin is dict:
        keys = f" by {_codes(choices_of(inside[0]))}" if choices_of(inside[0]) else ""
        return f"table{keys} of ({_value(inside[1])})"
    if origin is tuple:
        items = "; ".join(_value(each) for each in inside if each is not ...)
        return f"list of ({items})" if ... in inside else f"\\[{items}\\]"
    return _PLAIN.get(kind) or f"[{kind.__name__}](#{kind.__name__.lower()})"


def _bounds(limits: Sequence[Any]) -> str:
    single = [one for each in limits for one in (each if isinstance(each, GroupedMetadata) else [each])]
    return " ".join(
        wording.format(getattr(each, name))
        for name, wording in _BOUNDS.items()
        for each in single
        if hasattr(each, name)
    )


def _default(field: dataclasses.Field[Any]) -> str:
    if field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING:
        return "*required*"
    if isinstance(field.default, str):
        return f'`"{field.default}"`'
    return f"`{field.default}`".lower() if isinstance(field.default, int | float) else "none"


def _placeholders(path: Path, kind: Any) -> str:
    if path[0] != "words" or len(path) < 4 or dataclasses.is_dataclass(kind) or path[-1] in SLOTS:
        return ""
    offered = placeholders_of(builtin_pack())
    found = {each for at in offered if at[: len(path) - 2] == path[2:] for each in offered[at]}
    return f" Fills in {_codes(sorted(found))}." if found else ""


def _cue_section() -> Iterator[str]:
    yield from ("", "## Cues", "", "The keys of these tables in `[words.<language>.taste]` are made of cues.")
    yield from ("[packs.md](packs.md#taste-wording) says what they mean.", "")
    yield from ("| Table | Cues | Fills in |", "|---|---|---|")
    for table, cues in CUES.items():
        yield f"| `{table}` | {_codes(cues)} | {_codes([f'{{{slot}}}' for slot in SLOTS[table]])} |"


def _codes(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
