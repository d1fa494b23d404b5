"""The shapes that callers send and receive, and how a mistake in one is put into words."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from proofbar.refusal import Refusal


class Shape(BaseModel):
    """camelCase on the wire, snake_case in Python."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        from_attributes=True,
        defer_build=True,
    )


class Form(Shape):
    """Input. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, from_attributes=False)


def _one_line(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    kept = (" " if unicodedata.category(char) in ("Cc", "Cs") or char == "\ufeff" else char for char in value)
    return " ".join("".join(kept).split())


def _as_typed(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return unicodedata.normalize("NFKC", value).strip() if isinstance(value, str) else value


def _folded(value: Any) -> Any:
    return unicodedata.normalize("NFKC", _one_line(value)).casefold() if isinstance(value, str) else value


OneLine = BeforeValidator(_one_line)
Folded = BeforeValidator(_folded)
AsTyped = BeforeValidator(_as_typed)
Number = Annotated[float, AsTyped]

_CAUSES_ZH = {
    "missing": "必须填写",
    "extra_forbidden": "没有这一项",
    "string_too_long": "最多 {max_length} 个字",
    "string_too_short": "不能为空",
    "too_long": "最多 {max_length} 项",
    "too_short": "至少要有 {min_length} 项",
    "greater_than": "必须大于 {gt:g}",
    "greater_than_equal": "不能小于 {ge:g}",
    "less_than_equal": "不能大于 {le:g}",
    "literal_error": "只能是 {expected}",
    "float_parsing": "必须是数字",
    "float_type": "必须是数字",
    "finite_number": "必须是数字",
    "int_parsing": "必须是整数",
    "int_from_float": "必须是整数",
    "json_invalid": "不是有效的 JSON",
}

F = TypeVar("F", bound=BaseModel)


def fill(form: type[F], values: Any) -> F:
    try:
        return form.model_validate(values)
    except ValidationError as error:
        raise mistake(error.errors()) from None


def mistake(errors: Sequence[Mapping[str, Any]]) -> Refusal:
    """The first of pydantic's errors, without the value, which may be a key or chat text."""
    error = errors[0]
    path = [] if error["type"] == "json_invalid" else [str(part) for part in error["loc"]]
    field = ".".join(part for part in path if part not in ("body", "query", "[key]"))[:80] or None
    field = field and _one_line(field)
    english = error["msg"].removeprefix("Value error, ")
    chinese = _CAUSES_ZH.get(error["type"], "格式不对").format(**error.get("ctx", {})).replace(" or ", " 或 ")
    return Refusal(
        "invalid", f"{field or 'The request'}: {english}.", f"{field or '请求'}：{chinese}。", field=field
    )
