"""An evening as people write it: one step a line, such as `21:30 whisky x2`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, cast, get_args

from proofbar.body.belief import SUBSTANCES, Belief
from proofbar.packs.model import Pack
from proofbar.packs.pouring import Order, Poured, drink_named, likeness_of, pour
from proofbar.refusal import Refusal
from proofbar.taste.figures import Method

DAY = 24 * 60
MOST_STEPS = 200
LONGEST_LINE = 1000
LONGEST_EVENING_DAYS = 7
_OPENING_TIME = 20 * 60
# Further than this into the next day, a time is more likely out of order than meant.
_LONGEST_NIGHT = 18 * 60
_CONFIDENCE = "0.8"

_CLOCK = re.compile(r"(\d{1,2}):(\d\d)(?::00)?\s*(?:([ap])\.?m\b\.?)?(?![\d:])", re.IGNORECASE)
_LATER = re.compile(
    r"\+\s*(\d+(?:\.\d+)?)\s*(?:(hours?\b|h\b|小时)|minutes?\b|min\b|m\b|分钟|(?=\s))", re.IGNORECASE
)
_TIMES = re.compile(r"(?:(?<![a-z])x|[×*])\s*(\d+)$", re.IGNORECASE)
_KEY = re.compile(r"(?<!\w)(\w+)\s*=")
_FILLER = " \t,;、\"'“”‘’"
_OPTIONS = ("name", "method", "mouths", "believe", "expect", "confidence")
_VERBS: dict[str, Literal["sip", "reset"]] = {"sip": "sip", "再喝": "sip", "reset": "reset", "醒酒": "reset"}


@dataclass(frozen=True)
class Step:
    """`minute` counts from the midnight before the evening."""

    line: int
    minute: int
    what: Poured | Literal["sip", "reset"]
    mouths: int | None = None
    beliefs: tuple[Belief, ...] = ()


def read_steps(lines: Iterable[str], pack: Pack, language: str, every: int) -> list[Step]:
    """A line with no time comes `every` minutes after the one before."""
    steps: list[Step] = []
    for number, line in enumerate(lines, 1):
        with on_line(number):
            if len(line) > LONGEST_LINE:
                raise _mistake(
                    f"A line may have {LONGEST_LINE} characters.", f"一行最多 {LONGEST_LINE} 个字。"
                )
            if text := _plain(line):
                minute, rest = _when(text, steps[-1].minute if steps else None, every)
                times, rest = _how_often(rest)
                if len(steps) + times > MOST_STEPS:
                    raise _mistake(f"An evening may have {MOST_STEPS} steps.", f"一晚最多 {MOST_STEPS} 步。")
                if minute - (steps[0].minute if steps else _OPENING_TIME) > LONGEST_EVENING_DAYS * DAY:
                    days = LONGEST_EVENING_DAYS
                    raise _mistake(f"The steps may span {days} days.", f"前后最多相隔 {days} 天。")
                steps += [_step(number, minute, rest, pack, language)] * times
    if not steps:
        raise _mistake(
            "There is nothing to drink. Try: proofbar simulate negroni whisky",
            "还没点任何东西。试试：proofbar simulate 尼格罗尼 威士忌",
        )
    return steps


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        en, zh = refusal.message("en"), refusal.message("zh")
        raise Refusal(refusal.code, f"Line {number}: {en}", f"第 {number} 行：{zh}") from None


def _plain(line: str) -> str:
    seen = (
        each for each in unicodedata.normalize("NFKC", line) if unicodedata.category(each) not in ("Cf", "Cs")
    )
    return " ".join(re.sub(r"(?:^|\s)#.*", "", "".join(seen)).split())


def _when(text: str, previous: int | None, every: int) -> tuple[int, str]:
    if later := _LATER.match(text):
        minutes = round(min(float(later[1]), 1e6) * (60 if later[2] else 1))
        return (_OPENING_TIME if previous is None else previous) + minutes, text[later.end() :]
    if clock := _CLOCK.match(text):
        return _next(_time_of_day(clock), previous), text[clock.end() :]
    if re.match(r"\+|\d+[.:]\d", text):
        raise _mistake("Write a time as 21:30, +20m or +2h.", "时间请写成 21:30、+20m 或 +2h 这样。")
    return _OPENING_TIME if previous is None else previous + every, text


def _time_of_day(clock: re.Match[str]) -> int:
    hour, minute, half = int(clock[1]), int(clock[2]), (clock[3] or "").lower()
    if hour > (12 if half else 24) or minute > 59:
        raise _mistake(f"“{clock[0].strip()}” is not a time of day.", f"“{clock[0].strip()}”不是有效的时间。")
    return (hour % 12 + 12 * (half == "p") if half else hour % 24) * 60 + minute


def _next(time_of_day: int, previous: int | None) -> int:
    if previous is None:
        return time_of_day
    wait = (time_of_day - previous) % DAY
    if wait > _LONGEST_NIGHT and time_of_day < previous % DAY:
        raise _mistake(
            f"This is earlier than the line before. Put it in order, or write +{wait}m for the next day.",
            f"这个时间比上一行早。请按先后排好；如果指第二天，请写 +{wait}m。",
        )
    return previous + wait


def _how_often(text: str) -> tuple[int, str]:
    times = _TIMES.search(text)
    return (_count(times[1]), text[: times.start()]) if times else (1, text)


def _step(line: int, minute: int, text: str, pack: Pack, language: str) -> Step:
    head, *rest = (part.strip(_FILLER) for part in _KEY.split(text))
    pairs = [(key.casefold(), value) for key, value in zip(rest[::2], rest[1::2], strict=True)]
    options = {key: value for key, value in pairs if key in _OPTIONS}
    recipe = [(key, value) for key, value in pairs if key not in _OPTIONS]
    mouths = _count(options["mouths"]) if "mouths" in options else None
    if head and recipe:
        key, known = recipe[0][0], ", ".join(_OPTIONS)
        raise _mistake(
            f"“{key}” is not one of {known}. In a recipe, join the words of a name: lemon_juice=20.",
            f"“{key}”不是 {known} 之一。如果是配方，名称里的空格请写成下划线，如 lemon_juice=20。",
        )
    if verb := _VERBS.get(head.casefold()):
        if set(options) - ({"mouths"} if verb == "sip" else set()):
            raise _mistake("sip takes only mouths, and reset nothing.", "sip 只能带 mouths，reset 不带选项。")
        return Step(line, minute, verb, mouths)
    method = options.get("method", "build").casefold()
    if method not in get_args(Method):
        raise _mistake("The method is build, stir or shake.", "method 只能是 build、stir 或 shake。")
    amounts = [(name, _number(re.sub(r"(?i)\s*(?:ml|毫升)$", "", ml))) for name, ml in recipe]
    order = Order(head or None, amounts, cast(Method, method), options.get("name", ""))
    poured = pour(pack, order)
    return Step(line, minute, replace(poured, cup=poured.cup_in(language)), mouths, _beliefs(options, pack))


def _beliefs(options: dict[str, str], pack: Pack) -> tuple[Belief, ...]:
    expected = tuple(re.findall(r"\w+", options.get("expect", "").casefold()))
    believed = options.get("believe")
    if not expected and not believed:
        return ()
    belief = Belief(_number(options.get("confidence", _CONFIDENCE)), expect=expected)
    if believed:
        about = SUBSTANCES.get(believed.casefold()) or likeness_of(pack, drink_named(pack, believed))
        belief = replace(belief, about=about)
    return (belief,)


def _number(text: str) -> float:
    if not re.fullmatch(r"-?(?:\d+\.?\d*|\.\d+)", text):
        raise _mistake(
            f"“{text}” should be a number, such as 45 or 7.5.", f"“{text}”应该是数字，如 45 或 7.5。"
        )
    return float(text)


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise _mistake(f"“{text}” should be a whole number from 1.", f"“{text}”应该是从 1 起的整数。")
    return int(text)


def _mistake(en: str, zh: str) -> Refusal:
    return Refusal("invalid", en, zh)
