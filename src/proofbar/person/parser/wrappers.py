"""Separates what the person typed from what an app or an agent host put around it."""

import re
from itertools import islice

from ...marker import MARKERS

MESSAGE_LIMIT = 1_000_000
TAG_LIMIT = 20_000

# A message that starts with one of these was written by a program from end to end.
MACHINE_OPENINGS = (
    "[SYSTEM:",
    "[System:",
    "[IMPORTANT:",
    "[CONTEXT COMPACTION",
    "[CONTEXT SUMMARY",
    "[ASYNC DELEGATION",
    "[Continuing toward",
    "[Your active task list",
    "[Observed Telegram group context",
    "[Request interrupted",
    "# AGENTS.md instructions",
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "You are a ",
    "You are an ",
    "### Task:",
    "I will give you some dialogue content",
    "I will give you user messages from",
    "I will provide you with some chat content",
    "Provide a detailed summary of the following conversation",
    "Summarize the conversation",
    "Analyse the conversation below",
    "Extract new information about the user",
    "Distill stable profile fields",
    "History:",
    "Query: ",
    "CRITICAL: Respond with TEXT ONLY",
    "Your task is to create a detailed summary of",
    "You are performing a CONTEXT CHECKPOINT COMPACTION",
    "Review the conversation above and",
    "Generate a short, descriptive title",
    "Summarize the most important facts and events in the story",
    "分析以下对话",
    "从对话中提取用户画像",
    "你是记忆去重判断器",
    "提炼稳定的画像字段",
)

# A line that starts with one of these introduces a block that the app added.
ADDED_LINES = (
    "## user sent a file:",
    "The image_file_ocr tag contains",
    "* The image_file_ocr tag contains",
    "The following context is provided by the system",
    "The following memory changes happened",
    "Caveat: The messages below were generated",
    "以下内容由系统提供",
    "以下是本次对话开始后发生的记忆更新",
)

# Templates that hold the person's text between two marks.
TEMPLATES = (
    ("## My question is:", "## Reference Materials:"),
    ("## My request for Codex:", None),
    ("[New message]\n", None),
    ("unless it explicitly asks you to use the observed context]", None),
)

# Some apps attach a file as its name on one line, then its content, with no other mark.
FILE_ENDINGS = (".txt", ".md", ".pdf", ".doc", ".docx", ".csv", ".json", ".log", ".html", ".srt", ".epub")

_TAG = r"<(/?)([A-Za-z][\w:-]{0,60})(?:\s[^<>]{0,1000})?/?>"


def own_words(text: str) -> str:
    """The part of a message that the person wrote; nothing for a program's message or an oversized one."""
    if len(text) > MESSAGE_LIMIT:
        return ""
    if "<" in text:
        text = _outside_elements(text)
    for opening, closing in TEMPLATES:
        if opening in text:
            text = text.partition(opening)[2]
            text = text.partition(closing)[0] if closing else text
    text = text.lstrip("\ufeff").strip()
    if text.startswith(MACHINE_OPENINGS + MARKERS):
        return ""
    lines = []
    for line in _after_notices(text).splitlines():
        if line.startswith(MARKERS) or (line.endswith(FILE_ENDINGS) and line.count(" ") < 3):
            break
        if not line.startswith(ADDED_LINES):
            lines.append(line)
    return "\n".join(lines).strip()


def _outside_elements(text: str) -> str:
    """Drops every `<tag>…</tag>`, whatever its name: hosts add new ones faster than a list could follow."""
    tags = list(islice(re.finditer(_TAG, text), TAG_LIMIT + 1))
    if len(tags) > TAG_LIMIT:
        return ""
    last_closing = {tag[2]: tag.start() for tag in tags if tag[1]}
    kept: list[str] = []
    inside, depth, start = "", 0, 0
    for tag in tags:
        closes, name = tag.groups()
        if depth:
            if name == inside:
                depth += -1 if closes else 1
                start = tag.end()
        elif closes:
            # The element held its own closing tag, so what seemed to follow it was still inside.
            kept, start = [], tag.end()
        elif tag[0].endswith("/>"):
            kept.append(text[start : tag.start()])
            start = tag.end()
        elif last_closing.get(name, -1) > tag.start() or text[tag.start() - 1 : tag.start()] in ("", "\n"):
            kept.append(text[start : tag.start()])
            inside, depth = name, 1
    if not depth:
        kept.append(text[start:])
    return "\n".join(kept)


def _after_notices(text: str) -> str:
    """Drops leading `[…]` blocks, which hosts use for replies, attachments and the sender's name."""
    start = 0
    while text.startswith("[", start):
        # A quoted reply may hold brackets of its own.
        closing = '"]' if text.startswith("[Replying to", start) else "]"
        end = text.find(closing, start)
        if end < 0:
            return ""
        start = end + len(closing)
        while text[start : start + 1].isspace():
            start += 1
    return text[start:]
