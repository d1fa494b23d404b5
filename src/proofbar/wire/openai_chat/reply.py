"""Answers in OpenAI Chat Completions, and the fields that compatible providers add."""

from proofbar.wire.replies.candidates import CandidatesReader
from proofbar.wire.replies.reader import Draft
from proofbar.wire.replies.reply import Usage
from proofbar.wire.replies.shapes import Json, count_at, object_at, objects_at, text_at
from proofbar.wire.tags import Showing

_CHUNK_HEADING = ("id", "object", "created", "model")


class ChatReader(CandidatesReader):
    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self._last_chunk: Json = {}

    def read_whole(self, body: Json) -> None:
        for place, choice in enumerate(objects_at(body, "choices")):
            self._read_message(self.drafts[place], object_at(choice, "message"), last=True)
        self._read_heading(body)
        self.close("complete" if self.drafts else "errored")

    def read_event(self, event: Json) -> None:
        for choice in objects_at(event, "choices"):
            self._last_chunk = event
            # A relay that only pretends to stream may send the whole message as its one chunk.
            index = count_at(choice, "index")
            has_begun = index in self.drafts and any(self.drafts[index].passages[0].shown)
            field = "delta" if "delta" in choice or has_begun else "message"
            delta = object_at(choice, field)
            self._read_message(self.drafts[index], delta, last=choice.get("finish_reason") == "error")
            if delta:
                choice[field] = delta
            self.note_finish(index, choice, "finish_reason")
        self._read_heading(event)
        # Apps look for the usage in the last chunk. But a relay may repeat it with each finish reason.
        if self.withheld and event.get("usage") and not event.get("choices") and self.has_finished_once:
            self.release()

    def closing_event(self, index: int, text: str, finish: object) -> Json:
        heading = {key: self._last_chunk[key] for key in _CHUNK_HEADING if key in self._last_chunk}
        return heading | {"choices": [{"index": index, "delta": {"content": text}, "finish_reason": finish}]}

    def _read_heading(self, body: Json) -> None:
        self.id = self.id or text_at(body, "id")
        choices = objects_at(body, "choices")
        # Moonshot puts the usage of a stream inside the choice.
        for holder in (*choices, body):
            if usage := object_at(holder, "usage"):
                self.usage = _usage(usage)
        if body.get("error") or any(choice.get("finish_reason") == "error" for choice in choices):
            self.close("errored")

    def _read_message(self, draft: Draft, message: Json, *, last: bool) -> None:
        passage = draft.passages[0]
        if isinstance(message.get("content"), list):
            # Mistral's reasoning models answer in typed parts.
            for part in objects_at(message, "content"):
                if part.get("type") == "text":
                    self.show(passage, part, "text")
            if last and (rest := passage.end()):
                message["content"].append({"type": "text", "text": rest})
                self.edited = True
        else:
            self.show(passage, message, "content", last=last)
        for call in objects_at(message, "tool_calls"):
            self._read_call(draft, call)

    def _read_call(self, draft: Draft, piece: Json) -> None:
        # Gemini sends no index and others send 0 for every call, so a new id starts a new call.
        index, call_id = count_at(piece, "index"), text_at(piece, "id")
        earlier = draft.calls.get(index)
        if earlier and earlier.id and call_id not in ("", earlier.id):
            draft.calls[index, len(draft.calls)] = draft.calls.pop(index)
        call = draft.calls[index]
        function = object_at(piece, "function") or object_at(piece, "custom")
        call.id = call.id or call_id
        call.name = call.name or text_at(function, "name")
        call.arguments.append(self.counted(text_at(function, "arguments") or text_at(function, "input")))


def _usage(usage: Json) -> Usage:
    cached = (
        count_at(object_at(usage, "prompt_tokens_details"), "cached_tokens")
        or count_at(usage, "prompt_cache_hit_tokens")  # DeepSeek
        or count_at(usage, "cached_tokens")  # Moonshot
    )
    return Usage(count_at(usage, "prompt_tokens"), count_at(usage, "completion_tokens"), cached)
