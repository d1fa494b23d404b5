"""Requests that are not the person talking to the agent."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from proofbar.history.words import Apps, SidePrompt
from proofbar.marker import MARKERS
from proofbar.wire.requests import Item, Request

CONVERSATION_HEADERS = (
    "x-proof-conversation-id",
    "x-conversation-id",
    "x-openwebui-chat-id",
    "x-claude-code-session-id",
    "session-id",
    "session_id",
)
SUB_AGENT_HEADERS = ("x-claude-code-agent-id", "x-openai-subagent")

UNNAMED = SidePrompt("no prompt")
"""For a side request that is known by something other than its words."""

_YES = ("1", "true", "yes", "on")
_SUMMARY_WORDS = re.compile("(?i)summar|recap|sum up|synopsis|[总總][结結]|摘要|概[括要]|梗概|回[顾顧]")
_PROMPT_CHARACTERS = 2000
_HOOK_NOTE = re.compile(rf"(?:^|: |>)(?:{'|'.join(map(re.escape, MARKERS))})\r?\n\S", re.MULTILINE)


def conversation_of(headers: Mapping[str, str]) -> str:
    return next((headers[name] for name in CONVERSATION_HEADERS if headers.get(name)), "")


def side_prompt_of(
    request: Request, headers: Mapping[str, str], apps: Apps, *, is_usual: bool
) -> SidePrompt | None:
    """What marks the request as one that the app makes for itself, whatever it quotes.

    With `is_usual` earlier turns that started alike asked for JSON too, so that is just this app's way.
    """
    has_history = request.held or any(item.role == "assistant" for item in request.items)
    if not has_history and "translation_options" in request.fields:
        return SidePrompt("translation_options", translates=True)
    texts = [text.lstrip() for text in _prompts(request) if text]
    for prompt in apps.side_prompts.values():
        if prompt.with_history or not has_history:
            for text in texts:
                if text.find(prompt.text, 0, prompt.within + len(prompt.text)) >= 0:
                    return prompt
    is_quiet = headers.get("x-proof-quiet", "").strip().lower() in _YES
    is_a_task = request.structured and not (has_history or is_usual)
    if is_quiet or is_a_task or any(map(headers.get, SUB_AGENT_HEADERS)):
        return UNNAMED
    return None


def asks_for_a_summary(request: Request) -> bool:
    return any(map(names_a_summary, _prompts(request)))


def names_a_summary(text: str) -> bool:
    """A prompt stands at either end of what is to be summed up."""
    return _SUMMARY_WORDS.search(f"{text[:_PROMPT_CHARACTERS]} {text[-_PROMPT_CHARACTERS:]}") is not None


def _prompts(request: Request) -> list[str]:
    """Where an app may say what it wants."""
    return [request.instructions, *_texts(request.items[:1], "system"), *_latest(request.items)]


def _texts(items: Iterable[Item], *roles: str) -> list[str]:
    return [text for item in items if item.role in roles for text in item.texts]


def _latest(items: list[Item]) -> list[str]:
    """What stands after the last reply or tool result, a prefill aside."""
    end = len(items) - (bool(items) and items[-1].role == "assistant")
    start = end
    while start and items[start - 1].role in ("user", "system"):
        start -= 1
    # An old prompt may still stand in the history, as after a compaction, so only the end counts.
    return _texts(items[max(start, end - 2) : end], "user", "system")[-8:]


def carries_hook_note(items: Iterable[Item]) -> bool:
    """A note has its marker at the end of a line. An instruction may mention it anywhere else."""
    return any("[Proof" in text and _HOOK_NOTE.search(text) for text in _texts(items, "user", "system"))


def is_other_speaker(request: Request, character: str | None, apps: Apps) -> bool:
    if not character:
        return False
    for text in reversed(_latest(request.items)):
        for sign in apps.speakers.values():
            opens, _, closes = sign.partition("{name}")
            _, found, rest = text.rpartition(opens)
            if found and closes in rest:
                return _folded(rest.partition(closes)[0]) != _folded(character)
    return False


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()
