"""Answers in OpenAI Chat Completions, and the fields that compatible providers add."""

from collections import defaultdict
from dataclasses import replace

from proofbar.wire.replies.reader import Draft, ReplyReader
from proofbar.wire.replies.reply import Reply, Usage
from proofbar.wire.replies.shapes import Json, count_at, object_at, objects_at, text_at
from proofbar.wire.tags import Showing

_CHUNK_HEADING = ("id", "object", "created", "model")


class ChatReader(ReplyReader):
    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self._drafts: dict[int, Draft] = defaultdict(lambda: Draft(showing))
        self._finished: set[int] = set()
        self._withheld: dict[int, object] = {}
        """The finish reasons that wait for text which is still held back."""
        self._last_chunk: Json = {}

    def read_whole(self, body: Json) -> None:
        for place, choice in enumerate(objects_at(body, "choices")):
            self._read_message(self._drafts[place], object_at(choice, "message"), last=True)
        self._read_heading(body)
        self.close("complete" if self._drafts else "errored")

    def read_event(self, event: Json) -> None:
        for choice in objects_at(event, "choices"):
            self._last_chunk = event
            index, finish = count_at(choice, "index"), choice.get("finish_reason")
            delta, passage = object_at(choice, "delta"), self._drafts[index].passages[0]
            last = passage.ends_with(finish=bool(finish), has_text=bool(delta.get("content")))
            self._read_message(self._drafts[index], delta, last=last or finish == "error")
            if delta:
                choice["delta"] = delta
            if finish:
                self._finished.add(index)
                self._withheld.pop(index, None)
                if passage.pending:
                    self._withheld[index], choice["finish_reason"], self.edited = finish, None, True
        self._read_heading(event)
        if self._withheld and event.get("usage") and not event.get("choices"):
            self.release()

    def read_done(self) -> None:
        self.close("complete")

    def release(self) -> None:
        heading = {key: self._last_chunk[key] for key in _CHUNK_HEADING if key in self._last_chunk}
        for index, draft in self._drafts.items():
            rest, finish = draft.passages[0].end(), self._withheld.pop(index, None)
            if rest or finish:
                choice = {"index": index, "delta": {"content": rest}, "finish_reason": finish}
                self.inserted.append({**heading, "choices": [choice]})

    def reply(self) -> Reply:
        # Several providers end the stream after the last finish_reason, with no [DONE].
        all_finished = bool(self._finished) and len(self._finished) == len(self._drafts)
        outcome = "complete" if self.outcome == "cut" and all_finished else self.outcome
        replies = [draft.reply(outcome) for _, draft in sorted(self._drafts.items())]
        first, *others = replies or [Reply(outcome)]
        return replace(first, id=self.id, usage=self.usage, others=tuple(others))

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
