"""Exchanges: a request's history, split wherever the person speaks after the model."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from proofbar.history.parse.texts import Line, Reader, ReplyText, as_one_text
from proofbar.wire.requests import Item

PERSONS_KINDS = ("words", "quote", "file")


class Span(Struct, frozen=True, gc=False):
    """A line and where it stands. `part` counts the item's texts, or for a file its files."""

    item: int
    part: int
    line: Line


class Exchange(Struct, gc=False):
    place: int
    """How many exchanges come before it in the request."""
    asked: list[int]
    """The items in the user role that open it."""
    answer: list[int]
    """The items that follow: replies, tool results, and what the app adds between them."""
    message: list[Span]
    replies: list[ReplyText]
    calls: list[int]

    def words(self) -> list[Span]:
        """What may be the person's own. Some apps put that inside a pair of tags."""
        return [span for span in self.message if span.line.kind in PERSONS_KINDS] or [
            span for span in self.message if span.line.kind == "block"
        ]

    @property
    def last_line(self) -> int:
        return next((reply.lines[-1].fingerprint for reply in reversed(self.replies) if reply.lines), 0)


def exchanges_of(items: Sequence[Item], reader: Reader, speakers: Iterable[str], last: int) -> list[Exchange]:
    """The `last` so many exchanges. `speakers` are the signs with which apps name the next speaker."""
    groups = _group(items, reader)
    signs = tuple(filter(None, (sign.partition("{name}")[0] for sign in speakers)))
    start = max(0, len(groups) - last)
    exchanges = [_read(items, reader, place, *group) for place, group in enumerate(groups[start:], start)]
    if exchanges:
        exchanges[-1].message = _up_to_the_speaker(items, exchanges[-1].message, signs)
    while len(exchanges) > 1 and _is_only_instructions(exchanges[-1]):
        exchanges = without_last(exchanges)
    return exchanges


def without_last(exchanges: list[Exchange]) -> list[Exchange]:
    """The last exchange is only the app's text, so it opens no turn."""
    *earlier, previous, last = exchanges
    return [*earlier, replace(previous, answer=[*previous.answer, *last.asked, *last.answer])]


def spans_of(items: Sequence[Item], reader: Reader, index: int) -> list[Span]:
    item, spans = items[index], []
    for part, text in enumerate(item.texts):
        for line in reader.reply(text).lines if item.role == "assistant" else reader.message(text):
            spans.append(Span(index, part, line))
    for part, sample in enumerate(item.files) if item.files else ():
        spans.append(Span(index, part, reader.file(sample)))
    return spans


def text_of(items: Sequence[Item], span: Span) -> str:
    line = span.line
    return "" if line.kind == "file" else items[span.item].texts[span.part][line.start : line.end]


def _group(items: Sequence[Item], reader: Reader) -> list[tuple[list[int], list[int]]]:
    groups: list[tuple[list[int], list[int]]] = []
    in_loop = False
    for index, item in enumerate(items):
        role = item.role
        if role == "system" or (role == "assistant" and not groups and _is_summary(item, reader)):
            continue
        # Hosts follow a tool result with reminders and screenshots, in the user role.
        in_loop = role == "tool" or (in_loop and role == "user" and not _has_words(item, reader))
        asks = role == "user" and not in_loop
        if not groups or (asks and groups[-1][1]):
            groups.append(([], []))
        groups[-1][0 if asks else 1].append(index)
    return groups


def _is_summary(item: Item, reader: Reader) -> bool:
    return bool(item.texts) and not item.calls and reader.wrappers.is_summary(item.texts[0])


def _has_words(item: Item, reader: Reader) -> bool:
    return any(line.kind in PERSONS_KINDS for text in item.texts for line in reader.message(text))


def _read(items: Sequence[Item], reader: Reader, place: int, asked: list[int], answer: list[int]) -> Exchange:
    message, replies, calls = [], [], list[int]()
    for index in asked:
        message += spans_of(items, reader, index)
    for index in answer:
        item = items[index]
        if item.calls:
            calls += map(reader.fingerprinter.exact, filter(None, item.calls))
        if item.texts and item.role == "assistant":
            replies.append(reader.reply(as_one_text(item.texts)))
    return Exchange(place, asked, answer, message, replies, calls)


def _up_to_the_speaker(items: Sequence[Item], spans: list[Span], signs: tuple[str, ...]) -> list[Span]:
    """Once the app has named the next speaker, the rest is that speaker's own prompt."""
    for at, span in enumerate(spans):
        if span.line.kind == "instruction" and text_of(items, span).startswith(signs):
            rest = (replace(each, line=replace(each.line, kind="instruction")) for each in spans[at:])
            return [*spans[:at], *rest]
    return spans


def _is_only_instructions(exchange: Exchange) -> bool:
    return bool(exchange.message) and all(span.line.kind == "instruction" for span in exchange.message)
