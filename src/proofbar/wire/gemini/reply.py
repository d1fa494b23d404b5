"""Answers in Gemini's protocol. Each event of a stream is a whole answer that holds the new parts."""

from proofbar.wire.gemini.calls import call_id
from proofbar.wire.replies.candidates import CandidatesReader
from proofbar.wire.replies.reader import Call, Draft
from proofbar.wire.replies.reply import Usage
from proofbar.wire.replies.shapes import Json, count_at, encode, object_at, objects_at, text_at


class GeminiReader(CandidatesReader):
    finish_field = "finishReason"

    def read_whole(self, body: Json) -> None:
        for place, candidate in enumerate(objects_at(body, "candidates")):
            self._read_parts(self.drafts[place], candidate, last=True)
        self._read_heading(body)
        self.close("complete" if self.drafts else "errored")

    def read_event(self, event: Json) -> None:
        for candidate in objects_at(event, "candidates"):
            index = count_at(candidate, "index")
            has_text = any(part["text"] for part in _spoken(candidate))
            self._read_parts(self.drafts[index], candidate, last=self.is_last(index, candidate, has_text))
            self.note_finish(index, candidate)
        self._read_heading(event)
        if self.has_surely_finished:
            self.close("complete")

    def closing_event(self, index: int, text: str, finish: object) -> Json:
        candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "index": index}
        return {"candidates": [candidate | ({"finishReason": finish} if finish else {})]}

    def _read_heading(self, body: Json) -> None:
        self.id = self.id or text_at(body, "responseId")
        if usage := object_at(body, "usageMetadata"):
            output = count_at(usage, "candidatesTokenCount") + count_at(usage, "thoughtsTokenCount")
            cached = count_at(usage, "cachedContentTokenCount")
            self.usage = Usage(count_at(usage, "promptTokenCount"), output, cached)
        # A blocked prompt comes as a success with no candidates.
        if body.get("error") or object_at(body, "promptFeedback").get("blockReason"):
            self.close("errored")

    def _read_parts(self, draft: Draft, candidate: Json, *, last: bool) -> None:
        passage, spoken = draft.passages[0], _spoken(candidate)
        for part in spoken:
            self.show(passage, part, "text", last=last and part is spoken[-1])
        content = object_at(candidate, "content")
        if last and not spoken and (rest := passage.end()):
            parts = [{"text": rest}, *objects_at(content, "parts")]
            candidate["content"], self.edited = content | {"role": "model", "parts": parts}, True
        for part in objects_at(content, "parts"):
            if call := object_at(part, "functionCall"):
                name, arguments = text_at(call, "name"), encode(object_at(call, "args"))
                draft.calls[len(draft.calls)] = Call(
                    call_id(name, arguments), name, [self.counted(arguments.decode())]
                )


def _spoken(candidate: Json) -> list[Json]:
    parts = objects_at(object_at(candidate, "content"), "parts")
    return [part for part in parts if isinstance(part.get("text"), str) and not part.get("thought")]
