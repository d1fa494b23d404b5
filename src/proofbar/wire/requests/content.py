"""The `content` of a message, which OpenAI and Anthropic give as a string or as a list of blocks."""

from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from proofbar.wire.requests.document import Fields, is_list, is_text, raw, read_fields, read_list, read_text
from proofbar.wire.requests.model import Edit, Item, RequestFormat

Kind = Literal["text", "file", "call", "result", "signed_reasoning"]

_KINDS: dict[str | None, Kind] = {
    "tool_use": "call",
    "tool_result": "result",
    "thinking": "signed_reasoning",
    "redacted_thinking": "signed_reasoning",
}
_SAMPLE_BYTES = 2048
_NOTHING = Raw()


class Block(Struct, gc=False):
    """The fields that are read. The payloads stay raw, so a photo is never copied."""

    type: str | None = None
    text: str | None = None
    id: str | None = None
    tool_use_id: str | None = None
    source: Raw = _NOTHING
    image_url: Raw = _NOTHING
    file: Raw = _NOTHING
    file_data: Raw = _NOTHING
    file_id: Raw = _NOTHING
    input_audio: Raw = _NOTHING


Content = str | list[Block | str] | None

_read_content = msgspec.json.Decoder(Content).decode
_read_blocks = msgspec.json.Decoder(list[Block | str]).decode


def kind_of(block: Block | str) -> Kind:
    if isinstance(block, str):
        return "text"
    return _KINDS.get(block.type) or ("file" if block.text is None else "text")


def fill(item: Item, content: Content) -> Item:
    """Read `content` into the item. Tool results are not its own, and are passed over."""
    if isinstance(content, str):
        item.texts = (content,)
        return item
    texts, files, calls = [], [], list(item.calls)
    for block in content or ():
        if isinstance(block, str):
            texts.append(block)
        elif (kind := kind_of(block)) == "text":
            texts.append(block.text or "")
        elif kind == "file":
            files.append(_sample(block))
        elif kind == "call":
            calls.append(block.id or "")
        elif kind == "signed_reasoning":
            item.has_signed_reasoning = True
    item.texts, item.files, item.calls = texts, files, calls
    return item


def _sample(block: Block) -> bytes:
    payloads = (block.source, block.image_url, block.file, block.file_data, block.file_id, block.input_audio)
    return sample_of(max(payloads, key=len))


def sample_of(file: Raw) -> bytes:
    payload = memoryview(file)
    # The end of its longest string is the same in every protocol, as a data URL or as bare base64.
    longest = max(bytes(payload[-2 * _SAMPLE_BYTES :]).split(b'"'), key=len)
    return longest.rpartition(b",")[2][-_SAMPLE_BYTES:] or b"file"


def rewrite(message: Fields, edit: Edit, text_type: str) -> bool:
    """Make the edit in the message's content, and say whether any content is left."""
    content = message.get("content", _NOTHING)
    if is_text(content):
        text = edit.texts[0] if 0 in edit.texts else read_text(content)
        message["content"] = raw(text + edit.added)
        return bool(text or edit.added)
    blocks = _edited_blocks(content, edit) if is_list(content) else []
    if edit.added:
        blocks.append(_text_block(edit.added, text_type))
    if blocks or is_list(content):
        message["content"] = raw(blocks)
    return bool(blocks)


def _edited_blocks(content: Raw, edit: Edit) -> list[Raw]:
    kept = []
    texts = files = 0
    for block, parsed in zip(read_list(content), _read_blocks(content), strict=True):
        kind = kind_of(parsed)
        if kind == "text":
            text = edit.texts.get(texts)
            texts += 1
            if text is None:
                kept.append(block)
            elif text:
                kept.append(raw(text if is_text(block) else read_fields(block) | {"text": text}))
        elif kind == "file":
            if files not in edit.dropped_files:
                kept.append(block)
            files += 1
        elif not (kind == "signed_reasoning" and edit.drop_reasoning):
            kept.append(block)
    return kept


def keep_blocks(message: Fields, wanted: Callable[[Kind], bool]) -> None:
    content = message["content"]
    pairs = zip(read_list(content), _read_blocks(content), strict=True)
    message["content"] = raw([block for block, parsed in pairs if wanted(kind_of(parsed))])


def _as_blocks(content: Raw, text_type: str) -> Sequence[Raw]:
    if is_list(content):
        return read_list(content)
    text = read_text(content) if is_text(content) else ""
    return [_text_block(text, text_type)] if text.strip() else []


def _text_block(text: str, text_type: str) -> Raw:
    return raw({"type": text_type, "text": text})


class ContentFormat(RequestFormat):
    """A protocol whose messages have such a `content`."""

    text_type = "text"

    def instructions(self, system: Raw) -> str:
        return "\n".join(fill(Item(0, "system"), _read_content(system)).texts)

    def joined(self, first: Raw, second: Raw) -> Raw:
        later = read_fields(second)
        contents = [read_fields(first).get("content", _NOTHING), later.get("content", _NOTHING)]
        if all(map(is_text, contents)):
            return raw(later | {"content": "\n\n".join(map(read_text, contents))})
        blocks = [block for each in contents for block in _as_blocks(each, self.text_type)]
        return raw(later | {"content": blocks})
