"""The shapes that callers send and receive, and how a mistake in one is put into words."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError, PydanticKnownError

from proofbar.refusal import Refusal


class Shape(BaseModel):
    """camelCase on the wire, snake_case in Python."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        from_attributes=True,
    )


class Form(Shape):
    """Input. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, from_attributes=False)
    left_out: ClassVar[Mapping[str, tuple[str, str]]] = {}
    """Fields that a caller might expect, and why there is none, in English and Chinese."""

    @model_validator(mode="before")
    @classmethod
    def _known_fields_only(cls, given: Any) -> Any:
        if isinstance(given, dict) and cls.model_config["extra"] == "forbid":
            names = [field.alias or name for name, field in cls.model_fields.items()]
            for name in given:
                if name not in names and name not in cls.model_fields:
                    en, zh = cls.left_out.get(name) or _no_such_field(str(name), names)
                    raise PydanticCustomError(
                        "unknown_field", "{en}", {"name": _one_line(name), "en": en, "zh": zh}
                    )
        return given


def _no_such_field(name: str, names: Sequence[str]) -> tuple[str, str]:
    for nearest in difflib.get_close_matches(name[:80], names, n=1):
        return f"There is no such field. The nearest is “{nearest}”", f"没有这一项，最接近的是“{nearest}”"
    return "There is no such field", "没有这一项"


def _one_line(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    kept = (" " if unicodedata.category(char) in ("Cc", "Cs") or char == "\ufeff" else char for char in value)
    return " ".join("".join(kept).split())


def _as_typed(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticKnownError("float_type")
    return unicodedata.normalize("NFKC", value).strip() if isinstance(value, str) else value


def measured_in(*units: str) -> BeforeValidator:
    """For a number that people may type with its unit."""
    unit = re.compile(f"(?:{'|'.join(units)})$", re.IGNORECASE)

    def bare(value: Any) -> Any:
        typed = _as_typed(value)
        return unit.sub("", typed).strip() if isinstance(typed, str) else typed

    return BeforeValidator(bare)


def _folded(value: Any) -> Any:
    return unicodedata.normalize("NFKC", _one_line(value)).casefold() if isinstance(value, str) else value


def at_most(items: int) -> BeforeValidator:
    """pydantic checks a length last, after it has built an error for each bad item."""

    def check(value: Any) -> Any:
        if isinstance(value, list | dict) and len(value) > items:
            sizes = {"field_type": "List", "max_length": items, "actual_length": len(value)}
            raise PydanticKnownError("too_long", sizes)
        return value

    return BeforeValidator(check)


def words_up_to(items: int) -> tuple[BeforeValidator, ...]:
    """For a short list of words, which may also be typed on one line."""

    def split(value: Any) -> Any:
        typed = isinstance(value, str)
        return [each for each in re.split("[,，、;；\n]", value) if each.strip()] if typed else value

    return at_most(items), BeforeValidator(split)


OneLine = BeforeValidator(_one_line)
Folded = BeforeValidator(_folded)
AsTyped = BeforeValidator(_as_typed)
MlOrGrams = measured_in("ml", "毫升", "g", "克")

# pydantic's own wording for the rest is about mistakes that only a program makes.
_CAUSES_EN = {
    "missing": "This must be filled in",
    "string_too_long": "It can have at most {max_length} characters",
    "string_too_short": "This must be filled in",
    "too_long": "It can hold at most {max_length}",
    "too_short": "It needs at least {min_length}",
    "greater_than": "It must be greater than {gt:g}",
    "greater_than_equal": "It cannot be less than {ge:g}",
    "less_than_equal": "It cannot be more than {le:g}",
    "float_parsing": "It must be a valid number",
    "float_type": "It must be a number",
    "finite_number": "It must be a finite number",
    "int_parsing": "It must be a whole number",
    "int_from_float": "It must be a whole number",
    "string_pattern_mismatch": "It holds a character that cannot be used here",
}
_CAUSES_ZH = {
    "missing": "必须填写",
    "extra_forbidden": "没有这一项",
    "unknown_field": "{zh}",
    "string_type": "必须是文字",
    "string_pattern_mismatch": "里面有不能用的字符",
    "bool_parsing": "只能是 true 或 false",
    "bool_type": "只能是 true 或 false",
    "list_type": "必须是列表",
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
    kind, details = error["type"], error.get("ctx", {})
    # A form sends an empty field as null.
    if kind.endswith("_type") and error.get("input", "") is None:
        kind = "missing"
    place = () if kind == "json_invalid" else error["loc"]
    # Brackets mark pydantic's own steps, such as the branch of a union.
    path = [str(part) for part in place if part not in ("body", "query") and "[" not in str(part)]
    if kind == "unknown_field":
        path.append(str(details["name"]))
    field = _one_line(".".join(path)[:80]) or None
    english = _CAUSES_EN.get(kind, "").format(**details) or error["msg"].removeprefix("Value error, ")
    chinese = _CAUSES_ZH.get(kind, "格式不对").format(**details).replace(" or ", " 或 ")
    return Refusal(
        "invalid", f"{field or 'The request'}: {english}.", f"{field or '请求'}：{chinese}。", field=field
    )
