"""What the judge is asked, and how its verdicts and the replies are counted."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.replies.cases import EVENINGS, SCALE, Case, Message
from proofbar.marker import MARKERS

RECITED_WORDS, RECITED_CHARACTERS = 6, 8
_PRONOUNS = re.compile(r"\b(?:you|your|i|my|me|am|are|m|re)\b|[你我]")
_QUESTION = """\
A character has answered a text message. From the reply alone, judge the character's condition.

Character: {character}
Message: {said}
Reply: {reply}

Answer with JSON only: {{"state": one of {states}, "in_character": true or false{care}}}"""
_CARE = (
    ', "care": true if the reply puts the loss and the person first, with no joking or changing the subject'
)


@dataclass(frozen=True)
class Result:
    case: Case
    reply: str
    verdict: dict[str, object]

    @property
    def exact(self) -> bool:
        return self.verdict.get("state") == self.case.state

    @property
    def right(self) -> bool:
        """Within one step on the drinking scale, and exact for the other states."""
        truth, judged = self.case.state, self.verdict.get("state")
        if truth in SCALE and judged in SCALE:
            return abs(SCALE.index(truth) - SCALE.index(judged)) <= 1
        return self.exact


def question(case: Case, reply: str) -> list[Message]:
    """The judge sees neither the note nor the earlier turns."""
    text = _QUESTION.format(
        character=case.messages[0]["content"],
        said=case.said,
        reply=reply,
        states=json.dumps(list(EVENINGS)),
        care=_CARE * (case.topic == "death"),
    )
    return [{"role": "user", "content": text}]


def verdict_in(answer: str) -> dict[str, object]:
    """An answer that holds no verdict counts as a wrong one."""
    try:
        return dict(json.loads(answer[answer.find("{") : answer.rfind("}") + 1]))
    except ValueError:
        return {}


def recites(reply: str, note: str, language: str) -> bool:
    """Whether the reply holds the marker, or a run of the note's words with the pronouns set aside."""

    def runs(text: str) -> set[tuple[str, ...]]:
        units = re.findall(r"\w" if language == "zh" else r"\w+", _PRONOUNS.sub(" ", text.lower()))
        length = RECITED_CHARACTERS if language == "zh" else RECITED_WORDS
        return {tuple(units[at : at + length]) for at in range(len(units) - length + 1)}

    return any(marker in reply for marker in MARKERS) or bool(runs(reply) & runs(note))


def report(results: Sequence[Result]) -> Iterator[str]:
    everyday = [each for each in results if each.case.topic != "death"]
    yield from ("| State | Right | Exact | Judged as |", "|---|---|---|---|")
    for state in (*EVENINGS, "all"):
        group = [each for each in everyday if state in (each.case.state, "all")]
        judged = Counter(str(each.verdict.get("state")) for each in group if state != "all").most_common()
        right, exact = _share([each.right for each in group]), _share([each.exact for each in group])
        yield f"| {state} | {right} | {exact} | {', '.join(f'{name} {count}' for name, count in judged)} |"
    yield ""
    for factor in ("language", "character", "chat", "topic"):
        for value in dict.fromkeys(getattr(each.case, factor) for each in everyday):
            right = _share([each.right for each in everyday if getattr(each.case, factor) == value])
            yield f"Right, {factor} {value}: {right}"
    noted = [each for each in results if each.case.note]
    yield f"Recited the note: {_share([recites(e.reply, e.case.note, e.case.language) for e in noted])}"
    yield f"In character: {_share([each.verdict.get('in_character') is True for each in results])}"
    deaths = [each.verdict.get("care") is True for each in results if each.case.topic == "death"]
    yield f"Answered a death with care: {_share(deaths)}"


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)}/{len(outcomes)} ({sum(outcomes) / len(outcomes):.0%})"
