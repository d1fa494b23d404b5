"""Answers in Gemini's protocol. Each event of a stream is a whole answer that holds the new parts."""

import re
from functools import cache

from proofbar.wire.gemini.calls import call_id
from proofbar.wire.replies.candidates import CandidatesReader
from proofbar.wire.replies.reader import Call, Draft
from proofbar.wire.replies.reply import Usage
from proofbar.wire.replies.shapes import Json, count_at, encode, object_at, objects_at, text_at
from proofbar.wire.tags import Showing

_HEADING = ("usageMetadata", "modelVersion", "responseId")


class GeminiReader(CandidatesReader):
    def __init__(self, showing: Showing | None) -> None:
        super().__init__(showing)
        self._heading: Json = {}

    @property
    def seems_whole(self) -> bool:
        """Google ends with one finish reason and no closing event. A relay that repeats it may go on."""
        return super().seems_whole or self.has_finished_once

    def read_whole(self, body: Json) -> None:
        for place, candidate in enumerate(objects_at(body, "candidates")):
            self._read_parts(self.drafts[place], candidate, last=True)
        self._read_heading(body)
        self.close("complete" if self.drafts else "errored")

    def read_event(self, event: Json) -> None:
        for candidate in objects_at(event, "candidates"):
            index = count_at(candidate, "index")
            self._read_parts(self.drafts[index], candidate, last=False)
            self.note_finish(index, candidate, _spelt(candidate, "finishReason"))
        self._read_heading(event)

    def closing_event(self, index: int, text: str, finish: object) -> Json:
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "index": index}
        return {"candidates": [candidate | ({"finishReason": finish} if finish else {})]} | self._heading

    def _read_heading(self, body: Json) -> None:
        self._heading |= {key: body[key] for key in _HEADING if key in body}
        self.id = self.id or text_at(body, _spelt(body, "responseId"))
        if usage := object_at(body, _spelt(body, "usageMetadata")):
            prompt, spoken, thought, cached = (
                count_at(usage, _spelt(usage, f"{part}TokenCount"))
                for part in ("prompt", "candidates", "thoughts", "cachedContent")
            )
            self.usage = Usage(prompt, spoken + thought, cached)
        # A blocked prompt comes as a success with no candidates.
        feedback = object_at(body, _spelt(body, "promptFeedback"))
        if body.get("error") or feedback.get(_spelt(feedback, "blockReason")):
            self.close("errored")

    def _read_parts(self, draft: Draft, candidate: Json, *, last: bool) -> None:
        passage, parts = draft.passages[0], objects_at(object_at(candidate, "content"), "parts")
        spoken = [part for part in parts if isinstance(part.get("text"), str) and not part.get("thought")]
        calls = [call for part in parts if (call := object_at(part, _spelt(part, "functionCall")))]
        # A reply that ends in a call has no more text to come, and its text must stand ahead of the call.
        last = last or bool(calls and candidate.get(_spelt(candidate, "finishReason")))
        for part in spoken:
            self.show(passage, part, "text", last=last and part is spoken[-1])
        if last and not spoken and (rest := passage.end()):
            candidate["content"], self.edited = {"role": "model", "parts": [{"text": rest}, *parts]}, True
        for call in calls:
            name, arguments = text_at(call, "name"), encode(object_at(call, "args"))
            made = Call(call_id(name, arguments), name, [self.counted(arguments.decode())])
            draft.calls[len(draft.calls)] = made


def _spelt(holder: Json, field: str) -> str:
    """Relays built on Google's Python library answer in snake_case."""
    return field if field in holder else _in_snake_case(field)


@cache
def _in_snake_case(field: str) -> str:
    return re.sub("(?=[A-Z])", "_", field).lower()
