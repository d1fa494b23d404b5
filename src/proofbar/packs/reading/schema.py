"""Checking merged TOML against the pack's types."""

import dataclasses
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from proofbar.body.figures import Push
from proofbar.packs.model import Pack
from proofbar.packs.reading.files import Table
from proofbar.packs.reading.problems import MOST_MISTAKES, Key, Mistake, nearest_to

_NUMBER = ("This must be a number, such as 1.5.", "这里要写数字，比如 1.5。")
_WHOLE = ("This must be a whole number.", "这里要写整数。")
_TABLE = ("This must be a table: {{ key = value, … }}.", "这里要写成表：{{ 键 = 值, … }}。")
_SWITCH = ("This must be true or false.", "这里只能写 true 或 false。")
_CAUSES = {
    "missing": ("This is required.", "缺少这一项。"),
    "greater_than": ("This must be above {gt:g}.", "必须大于 {gt:g}。"),
    "greater_than_equal": ("This must be at least {ge:g}.", "不能小于 {ge:g}。"),
    "less_than_equal": ("This must be at most {le:g}.", "不能大于 {le:g}。"),
    "too_short": ("This needs {min_length} or more entries.", "至少要有 {min_length} 项。"),
    "too_long": ("This may have {max_length} entries at most.", "最多只能有 {max_length} 项。"),
    "string_too_short": ("This must not be empty.", "不能留空。"),
    "string_too_long": ("This may have {max_length} characters at most.", "最多 {max_length} 个字。"),
    "string_type": ("This must be text in quotation marks.", "这里要写文字，并加上英文引号。"),
    "tuple_type": ("This must be a list: [ …, … ].", "这里要写成列表：[ …, … ]。"),
    "value_error": ("These values do not agree: {error}.", "这几项互相矛盾：{error}。"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), _NUMBER),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), _WHOLE),
    **dict.fromkeys(("dict_type", "dataclass_type"), _TABLE),
    **dict.fromkeys(("bool_type", "bool_parsing"), _SWITCH),
}


def validate(table: Table) -> Pack | list[Mistake]:
    try:
        return _adapter().validate_python((table,))[0]
    except ValidationError as error:
        return list(_mistakes(error))


@cache
def fields_of(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True) if dataclasses.is_dataclass(kind) else {}


def bare(kind: Any) -> Any:
    """A type without its limits."""
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def choices_of(kind: Any) -> list[str]:
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    return [choice for member in get_args(kind) for choice in choices_of(member)]


@cache
def _adapter() -> TypeAdapter[tuple[Pack]]:
    # pydantic takes no config for a bare dataclass, but hands that of a container down to every one inside.
    return TypeAdapter(tuple[Pack], config=ConfigDict(extra="forbid", allow_inf_nan=False))


def _mistakes(error: ValidationError) -> Iterator[Mistake]:
    errors = error.errors()[:MOST_MISTAKES]
    found = [_mistake(each) for each in errors]
    # A misspelt key is also a missing one, and a list that lost a bad item is also too short. Say it once.
    explained = {(*each.at[:-1], each.nearest) for each in found} | {each.at[:-1] for each in found}
    repeats = (each["type"] in ("missing", "too_short") for each in errors)
    return (
        each for each, repeat in zip(found, repeats, strict=True) if not (repeat and each.at in explained)
    )


def _mistake(error: ErrorDetails) -> Mistake:
    # The location of a key that is not one of its choices may go on to name each branch of a union.
    location = error["loc"][1:]
    is_key = "[key]" in location
    at = location[: location.index("[key]")] if is_key else location
    if error["type"] == "unexpected_keyword_argument":
        return _unknown_key(at)
    if error["type"] == "literal_error":
        choices = choices_of(get_args(_type_at(at[:-1]))[0] if is_key else _type_at(at))
        return Mistake(
            at,
            f"This must be one of: {', '.join(choices)}.",
            f"只能是以下之一：{'、'.join(choices)}。",
            nearest_to(str(error["input"]), choices),
        )
    if error["type"] in _CAUSES:
        en, zh = (cause.format(**error.get("ctx", {})) for cause in _CAUSES[error["type"]])
        return Mistake(at, en, zh)
    return Mistake(at, f"{error['msg']}.", f"这个值不对：{error['msg']}。")


def _unknown_key(at: Key) -> Mistake:
    owner = _type_at(at[:-1])
    if owner is Push and at[-1] == "precision":
        return Mistake(
            at,
            "A character cannot move precision. Only alcohol, compounds and a hangover do.",
            "性格不能改变 precision（精度），只有酒精、活性成分和宿醉才可以。",
        )
    known = [*fields_of(owner), *(["extends"] if owner is Pack else [])]
    if nearest := nearest_to(str(at[-1]), known):
        return Mistake(at, "There is no such key.", "没有这个键。", nearest)
    return Mistake(
        at,
        f"There is no such key. Known here: {', '.join(known)}.",
        f"没有这个键。这里可以写：{'、'.join(known)}。",
    )


def _type_at(at: Key) -> Any:
    kind: Any = Pack
    for part in at:
        inside = get_args(kind)
        kind = bare(fields_of(kind).get(str(part)) or inside[1 if get_origin(kind) is dict else 0])
    return kind
