"""What real providers refuse. Each rule yields its complaints."""

from itertools import pairwise

from tests.support.provider.history import signature

MOST_CACHE_MARKERS = 4
SKIP_SIGNATURE = "skip_thought_signature_validator"
CALL_SIGNATURE = "c2lnbmVk"
_GEMINI_FIELDS = {
    *("contents", "systemInstruction", "generationConfig", "tools", "toolConfig", "safetySettings"),
    *("cachedContent", "generateContentRequest"),
}


def _spoken(request):
    return [entry for entry in request.entries if entry.role != "system"]


def required_fields(request):
    if not isinstance(request.model, str):
        yield "model is required"
    if request.path.endswith("/messages") and not isinstance(request.json.get("max_tokens"), int):
        yield "max_tokens is required"
    if request.protocol == "messages" and "anthropic-version" not in request.headers:
        yield "the anthropic-version header is required"
    if request.protocol == "gemini" and (unknown := request.json.keys() - _GEMINI_FIELDS):
        yield f"unknown name {min(unknown)!r}"
    if not request.entries:
        yield "at least one message is required"


def tool_pairs(request):
    waiting, answering, made = set(), False, set()
    for entry in request.entries:
        if entry.kind == "result":
            if entry.id not in waiting:
                yield f"the tool result {entry.id} follows no call"
            waiting.discard(entry.id)
            answering = bool(waiting)
        elif waiting and (answering or entry.role != "assistant"):
            break
        elif entry.kind == "call":
            if entry.id in made:
                yield f"the tool call id {entry.id} is used twice"
            waiting.add(entry.id)
            made.add(entry.id)
    if waiting:
        yield f"the tool calls {sorted(waiting)} are not followed by their results"


def empty_text(request):
    for entry in request.entries:
        if entry.kind == "empty" or (entry.kind == "text" and not entry.value.strip()):
            yield f"a {entry.role} message holds an empty text block or no content"


def first_role(request):
    spoken = _spoken(request)
    if not spoken or spoken[0].role != "user":
        yield "the first message must have the user role"


def last_role(request):
    spoken = _spoken(request)
    if spoken and spoken[-1].role == "assistant":
        yield "this model takes no prefill: the last message must not have the assistant role"


def _markers(value):
    if isinstance(value, dict):
        return bool(value.get("cache_control")) + sum(map(_markers, value.values()))
    return sum(map(_markers, value)) if isinstance(value, list) else 0


def cache_markers(request):
    if (count := _markers(request.json)) > MOST_CACHE_MARKERS:
        yield f"at most {MOST_CACHE_MARKERS} blocks may have cache_control; found {count}"


def signatures(request):
    for place, entry in enumerate(request.entries):
        signed = entry.kind == "thinking" and entry.id is not None
        # DeepSeek signs nothing.
        if request.model.startswith("deepseek"):
            return
        if signed and entry.id != signature(request.entries[:place], entry.value):
            yield f"the signature of the thinking at {place} does not match the history before it"


def lone_thinking(request):
    for entry, following in pairwise([*request.entries, None]):
        if entry.kind == "thinking" and (following is None or following.role != "assistant"):
            yield "thinking was sent without the reply that followed it"


def signed_calls(request):
    """Gemini 3, in either protocol."""
    if not request.model.startswith("gemini-3"):
        return
    for message in request.json.get("contents") or request.json.get("messages", ()):
        native = [part.get("thoughtSignature") for part in message.get("parts", ()) if "functionCall" in part]
        extras = [call.get("extra_content", {}) for call in message.get("tool_calls") or ()]
        given = native or [extra.get("google", {}).get("thought_signature") for extra in extras]
        if given and given[0] not in (CALL_SIGNATURE, SKIP_SIGNATURE):
            yield "a function call is missing its thought_signature"


def thinking_before_calls(request):
    """DeepSeek, at its Anthropic address."""
    if request.protocol == "messages" and request.model.startswith("deepseek"):
        for message in request.json["messages"]:
            kinds = [block["type"] for block in message["content"] if isinstance(block, dict)]
            if "tool_use" in kinds and kinds[0] != "thinking":
                yield "the thinking must be passed back"


RULES = (
    required_fields,
    tool_pairs,
    empty_text,
    first_role,
    last_role,
    cache_markers,
    signatures,
    lone_thinking,
    signed_calls,
    thinking_before_calls,
)


def complaint_about(request, waived):
    for rule in RULES:
        if rule.__name__ not in waived:
            for complaint in rule(request):
                return f"{rule.__name__}: {complaint}"
    return None
