"""Answers in OpenAI Responses.

A stream says each text five times: in deltas, then whole in four closing events. The filter
gives the same result however text is cut, so filtering each copy on its own makes them agree.
"""

from dataclasses import replace

from proofbar.wire.replies.reader import Call, Draft, Passage, ReplyReader
from proofbar.wire.replies.reply import Reply, Usage
from proofbar.wire.replies.shapes import Json, count_at, object_at, objects_at, text_at
from proofbar.wire.tags import Showing

_Place = tuple[int, int]


class ResponsesReader(ReplyReader):
    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self._draft = Draft(showing)
        self._open_texts: dict[_Place, str] = {}
        self._next_number: int | None = None
        self._added_events = 0

    def read_whole(self, body: Json) -> None:
        self._read_response(body)
        failed = body.get("error") or body.get("status") in ("failed", "cancelled") or "output" not in body
        self.close("errored" if failed else "complete")

    def read_event(self, event: Json) -> None:
        place = (count_at(event, "output_index"), count_at(event, "content_index"))
        match event.get("type"):
            case "response.output_text.delta":
                self._open_texts[place] = text_at(event, "item_id")
                self.show(self._draft.passages[place], event, "delta")
            case "response.output_text.done":
                self._read_text(place, event)
            case "response.content_part.done":
                self._read_part(place, object_at(event, "part"))
            case "response.output_item.done":
                self._read_item(place[0], object_at(event, "item"))
            case "response.created":
                self.id = text_at(object_at(event, "response"), "id")
            case "response.completed" | "response.incomplete" | "response.failed" as kind:
                self.close("errored" if kind == "response.failed" else "complete")
                self._read_response(object_at(event, "response"))
            case kind if kind == "error" or event.get("error"):
                self.close("errored")
        self._renumber(event)

    def release(self) -> None:
        for place in list(self._open_texts):
            self._release_text(place)

    def reply(self) -> Reply:
        return replace(self._draft.reply(self.outcome), id=self.id, usage=self.usage)

    def _read_response(self, response: Json) -> None:
        self.id = text_at(response, "id") or self.id
        if usage := object_at(response, "usage"):
            cached = count_at(object_at(usage, "input_tokens_details"), "cached_tokens")
            self.usage = Usage(count_at(usage, "input_tokens"), count_at(usage, "output_tokens"), cached)
        # Some providers close with an empty output, and then the streamed items stand.
        if output := objects_at(response, "output"):
            self._draft.passages.clear()
            self._draft.calls.clear()
            for index, item in enumerate(output):
                self._read_item(index, item)

    def _read_item(self, index: int, item: Json) -> None:
        if item.get("type") == "message":
            for part_index, part in enumerate(objects_at(item, "content")):
                self._read_part((index, part_index), part)
        elif "output" not in item or item.get("type") == "mcp_call":
            call_id = text_at(item, "call_id") or (text_at(item, "id") if "name" in item else "")
            if call_id:
                arguments = text_at(item, "arguments") or text_at(item, "input")
                name = text_at(item, "name") or text_at(item, "type")
                self._draft.calls[index] = Call(call_id, name, [arguments])

    def _read_part(self, place: _Place, part: Json) -> None:
        if part.get("type") == "output_text":
            self._read_text(place, part)

    def _read_text(self, place: _Place, holder: Json) -> None:
        self._release_text(place)
        if text_at(holder, "text"):
            self._draft.passages[place] = Passage(self.showing)
            self.show(self._draft.passages[place], holder, "text", last=True)

    def _release_text(self, place: _Place) -> None:
        item_id = self._open_texts.pop(place, None)
        if item_id is None or not (rest := self._draft.passages[place].end()):
            return
        delta = {
            "type": "response.output_text.delta",
            "item_id": item_id,
            "output_index": place[0],
            "content_index": place[1],
            "delta": rest,
            "logprobs": [],
        }
        if self._next_number is not None:
            delta["sequence_number"] = self._next_number
            self._next_number += 1
        self._added_events += 1
        self.inserted.append(delta)

    def _renumber(self, event: Json) -> None:
        if isinstance(event.get("sequence_number"), int):
            number = count_at(event, "sequence_number") + self._added_events
            self._next_number = number + 1
            if self._added_events:
                event["sequence_number"] = number
                self.edited = True
