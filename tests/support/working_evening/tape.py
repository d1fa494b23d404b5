"""Tapes of the requests that each host really sent, cut down to their shapes, and sending them again.

A tape lists each distinct part once. A request is the numbers of its envelope and of its messages.
"""

import json
import re
from pathlib import Path

from proofbar.history.parse.sides import CONVERSATION_HEADERS, SUB_AGENT_HEADERS
from proofbar.packs import builtin_pack
from tests.support.provider import PATHS
from tests.support.working_evening.scene import COMPACTING, SECOND_SECRET, SECRET, SUMMARY

TAPES = Path(__file__).with_name("tapes")
_HEADERS = (*CONVERSATION_HEADERS, *SUB_AGENT_HEADERS, "anthropic-version")
_FIELDS = ("model", "stream", "max_tokens", "system", "output_config", "response_format", "text")
_AROUND_HERMES_COPIES = (
    *("TURNS TO SUMMARIZE:\n", "\n\nUse this exact structure:"),
    *("NEW TURNS TO INCORPORATE:\n", "\n\nUpdate the summary using this exact structure."),
    *('FOCUS TOPIC: "Recent user focus:', "use [REDACTED]."),
    *("User asked (deterministic, from compacted turns):", "after this summary win."),
)
_SHORT = 160
_LINK = re.compile(r"http://127\.0\.0\.1:\d+/drink#\w+")
_STAND_IN = "http://bar.test/drink#token"
_FOLDER = re.compile(r"/[\w./-]+/user\b")
# The chat's own words, where a host quotes them inside a long prompt.
_QUOTED = re.compile(r"^(?:\[(?:USER|ASSISTANT|TOOL RESULT \w+)\]: |\[Tool calls:|  \w+\(|\]$).{0,80}", re.M)


def write(host, steps):
    parts, signs = {}, _signs()

    def number(part):
        return parts.setdefault(json.dumps(_trimmed(part, signs), ensure_ascii=False), len(parts))

    def numbers(path, headers, body):
        sent = json.loads(body)
        history = "input" if "input" in sent else "messages"
        fields = {name: sent[name] for name in _FIELDS if name in sent}
        fields["tools"] = [{"name": "…"}] * bool(sent.get("tools"))
        kept = {name: headers[name] for name in _HEADERS if name in headers}
        return [number([path, kept, history, fields]), *map(number, sent[history])]

    def is_chat(path, _headers, body):
        return body and path.partition("?")[0] in PATHS.values()

    lines = [
        f'"{step}": {json.dumps([numbers(*each) for each in seen if is_chat(*each)])}'
        for step, seen in steps.items()
    ]
    text = '{"parts": [\n' + ",\n".join(parts) + '\n], "steps": {\n' + ",\n".join(lines) + "\n}}\n"
    TAPES.mkdir(exist_ok=True)
    (TAPES / f"{host}.json").write_text(text, "utf-8")


def _signs():
    """Finds all that the gateway and the scene look for in a host's own wording."""
    apps = builtin_pack().apps
    ends = [end for each in apps.wrappers.values() for end in (each.opens, each.closes) if len(end) > 2]
    ends += _AROUND_HERMES_COPIES
    signs = [*ends, *(prompt.text for prompt in apps.side_prompts.values()), *COMPACTING.values(), SUMMARY]
    longest_first = map(re.escape, sorted(signs, key=len, reverse=True))
    said = rf"^(?=.{{0,{_SHORT}}}$).*(?:{SECRET}|{SECOND_SECRET}).*"
    return re.compile("|".join([_QUOTED.pattern, said, *longest_first, r"\A.{1,40}"]), re.M)


def _trimmed(value, signs):
    if isinstance(value, dict):
        return {name: _trimmed(each, signs) for name, each in value.items()}
    if isinstance(value, list):
        return [_trimmed(each, signs) for each in value]
    if not isinstance(value, str):
        return value
    text = _FOLDER.sub("~", _LINK.sub(_STAND_IN, value))
    if len(text) <= _SHORT:
        return text
    kept, done = [], 0
    for found in signs.finditer(text):
        kept += [_elided(text[done : found.start()]), found[0]]
        done = found.end()
    return "".join([*kept, _elided(text[done:])])


def _elided(text):
    return re.sub(r"\S(?:.*\S)?", "…", text, flags=re.DOTALL)


def player(host, agent):
    """A `say` that sends the step's requests, and drinks where the host would have."""
    tape = json.loads((TAPES / f"{host}.json").read_bytes())
    links = []

    def say(step, text):
        links.extend(_LINK.findall(text))
        for envelope, *messages in tape["steps"][step]:
            path, headers, history, fields = tape["parts"][envelope]
            body = json.dumps(fields | {history: [tape["parts"][at] for at in messages]})
            answer = agent.http.post(path, content=body.replace(_STAND_IN, links[0]), headers=headers)
            if "proof_drink_link" in answer.text:
                agent.tool("proof_drink_link", link=links[0])

    return say
