"""Answers in Anthropic Messages."""

from dataclasses import replace

from proofbar.wire.replies.reader import Call, Draft, ReplyReader
from proofbar.wire.replies.reply import Reply, Usage
from proofbar.wire.replies.shapes import Json, count_at, encode, object_at, objects_at, text_at
from proofbar.wire.tags import Showing

_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")


class MessagesReader(ReplyReader):
    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self._draft = Draft(showing)
        self._open_texts: set[int] = set()
        self._counts = dict.fromkeys(_COUNTS, 0)
        self._has_stopped = False

    def read_whole(self, body: Json) -> None:
        self._read_heading(body)
        for index, block in enumerate(objects_at(body, "content")):
            self._read_block(index, block, last=True)
        self.close("complete" if isinstance(body.get("content"), list) else "errored")

    def read_event(self, event: Json) -> None:
        index = count_at(event, "index")
        match event.get("type"):
            case "content_block_delta":
                self._read_delta(index, object_at(event, "delta"))
            case "content_block_start":
                self._read_block(index, object_at(event, "content_block"), last=False)
            case "content_block_stop":
                self._release_block(index)
            case "message_start":
                self._read_heading(object_at(event, "message"))
            case "message_delta":
                self._has_stopped = bool(object_at(event, "delta").get("stop_reason"))
                self._read_heading(event)
            case "message_stop":
                self.close("complete")
            case kind if kind == "error" or event.get("error"):
                self.close("errored")

    def release(self) -> None:
        for index in sorted(self._open_texts):
            self._release_block(index)

    def reply(self) -> Reply:
        # Some relays end the stream at its stop reason, with no closing event.
        outcome = "complete" if self.outcome == "cut" and self._has_stopped else self.outcome
        return replace(self._draft.reply(outcome), id=self.id, usage=self.usage)

    def _read_heading(self, message: Json) -> None:
        self.id = self.id or text_at(message, "id")
        if usage := object_at(message, "usage"):
            # The closing counts are totals, but may leave out those that did not change.
            self._counts = {name: count_at(usage, name) or self._counts[name] for name in _COUNTS}
            fresh, written, cached, output = self._counts.values()
            self.usage = Usage(fresh + written + cached, output, cached)

    def _read_block(self, index: int, block: Json, *, last: bool) -> None:
        kind = block.get("type")
        if kind == "text":
            self.show(self._draft.passages[index], block, "text", last=last)
            if not last:
                self._open_texts.add(index)
        elif kind in _CALLS:
            arguments = [encode(block["input"]).decode()] if block.get("input") else []
            self._draft.calls[index] = Call(text_at(block, "id"), text_at(block, "name"), arguments)

    def _read_delta(self, index: int, delta: Json) -> None:
        match delta.get("type"):
            case "text_delta":
                self._open_texts.add(index)
                self.show(self._draft.passages[index], delta, "text")
            case "input_json_delta" if index in self._draft.calls:
                self._draft.calls[index].arguments.append(self.counted(text_at(delta, "partial_json")))

    def _release_block(self, index: int) -> None:
        if index in self._open_texts:
            self._open_texts.remove(index)
            if rest := self._draft.passages[index].end():
                delta = {"type": "text_delta", "text": rest}
                self.inserted.append({"type": "content_block_delta", "index": index, "delta": delta})
