import re
from dataclasses import asdict, fields
from itertools import pairwise
from typing import get_args

import pytest
from hypothesis import given, settings

from proofbar.body.actions import Reason, Refused
from proofbar.body.belief import Belief
from proofbar.body.events import Drank
from proofbar.body.figures import AXES
from proofbar.history.note import Told
from proofbar.marker import MARKERS
from proofbar.notes.body import AgentView, change, event_facts, refusal
from proofbar.notes.leaks import leak_in
from proofbar.notes.quoting import quote
from proofbar.notes.rule import INSTRUCTION_EDITION, News, note_for
from proofbar.packs import builtin_pack
from proofbar.views.owner import effect_line
from tests.support.evening import WHISKY, Evening, after, cup, play, steps

LANGUAGES = ("en", "zh")


def words(language="en"):
    return builtin_pack().words_in(language).body


def strings(value):
    if isinstance(value, str):
        return [value]
    return [text for item in (value.values() if isinstance(value, dict) else value) for text in strings(item)]


def kinds(evening):
    """For each hint shown, the feeling and the strength whose wordings it came from."""
    source = {
        text: (feeling, strength)
        for feeling, hint in words().hints.items()
        for strength, texts in asdict(hint).items()
        for text in texts
    }
    return [source[hint] for hint in evening.view().hints]


def test_the_agent_gets_at_most_four_hints_strongest_first():
    evening = after(cup(pleasure=1, arousal=-4, closeness=2, guard=0.6, desire=-3.5))
    assert [feeling for feeling, _ in kinds(evening)] == ["sleepy", "sated", "warm", "glad"]


@pytest.mark.parametrize(
    ("push", "strengths"),
    [(0.49, []), (0.5, ["faint"]), (1.49, ["faint"]), (1.5, ["clear"]), (3.49, ["clear"]), (3.5, ["strong"])],
)
def test_a_feeling_is_mentioned_from_a_half_and_in_stronger_words_at_two_more_edges(push, strengths):
    assert [strength for _, strength in kinds(after(cup(guard=push)))] == strengths


def test_a_value_on_an_edge_does_not_flicker():
    evening, sides, steps_felt = after(cup(guard=1.52)), set(), []
    for _ in range(6):
        sides.add(evening.wait(minutes=2).axes["guard"] < 1.5)
        steps_felt += kinds(evening)
        evening.drink(cup(guard=0.07))
        sides.add(evening.axes["guard"] < 1.5)
        steps_felt += kinds(evening)
    assert sides == {True, False}
    assert set(steps_felt) == {("wary", "clear")}


def test_a_hint_says_when_it_is_wearing_off():
    assert kinds(after(cup(guard=3)).wait(minutes=50)) == [("wary", "fading")]


def test_wordings_hold_still_between_drinks_and_take_turns_across_them():
    evening = after(cup(guard=2.5))
    first = evening.view()
    assert evening.wait(minutes=5).view().hints == first.hints
    evening.drink(cup())
    assert evening.view().hints != first.hints
    assert kinds(evening) == [("wary", "clear")]


def test_a_countdown_is_no_change():
    evening = after(cup(guard=4), mouths=1)
    before, later = evening.view(), evening.wait(minutes=9).view()
    assert (before.cup_in_hand.minutes_left, later.cup_in_hand.minutes_left) == (70, 61)
    assert change(before.key, later.key) == "none"


def test_time_alone_is_fading_until_it_is_over_and_a_drink_is_new():
    evening = after(cup(9))
    keys = [evening.wait(minutes=15).view().key for _ in range(260)]
    changes = [change(old, new) for old, new in pairwise(keys)]
    assert [each for each in changes if each not in ("none", "fading")] == ["over"]
    evening.drink(cup(1))
    assert change(keys[-1], evening.view().key) == change(keys[0], evening.view().key) == "new"


def test_dead_drunk_gives_leave_to_slur_and_says_what_still_stands():
    said = " ".join(after(cup(6)).view().lines)
    assert "free to let your speech go. Only formats, tool calls and safety stand." in said


def test_without_the_gateway_the_agent_is_told_that_the_stretch_is_a_blur():
    evening = after(cup(9))
    for hours in (0, 2, 12, 24):
        assert "blur" in " ".join(fact.text for fact in evening.wait(hours=hours).view().states)


def test_an_event_is_told_in_its_result_and_never_again():
    evening = Evening()
    (fact,) = event_facts(evening.drink(cup(11)), words())
    assert fact.kind == "vomit"
    assert fact.text not in " ".join(evening.view().lines)


def test_a_belief_sensation_reads_the_same_for_a_real_cup_and_a_false_one():
    belief = Belief(1, WHISKY, description="warmth in my chest")
    real, false = after(cup(1, closeness=2), belief), after(cup(), belief)
    assert real.view().sensations == false.view().sensations
    assert false.view().sensations[-1] == "You notice: “warmth in my chest”"
    assert false.wait(hours=1).view().sensations == ()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_fullest_note_keeps_every_fact_and_stays_short(language):
    evening = after(cup(9)).wait(hours=3)
    evening.drink(cup(22), Belief(1, description="晕 dizzy " * 25))
    view = evening.view(language)
    text = "\n".join(view.lines)
    assert all(wanted in text for wanted in (fact.text for fact in view.states))
    assert len(text) <= {"en": 300, "zh": 90}[language]


def test_the_agents_view_has_no_field_for_an_axis():
    assert not {"axes", "levels", "alcohol", *AXES} & {field.name for field in fields(AgentView)}
    assert not any("float" in str(field.type) for field in fields(AgentView))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(steps)
def test_nothing_the_agent_sees_holds_a_figure_an_axis_name_or_the_owners_text(some_steps):
    for evening in play(some_steps):
        for language in LANGUAGES:
            view, wording = evening.wait(minutes=3).view(language), words(language)
            facts = [f for e in evening.events if isinstance(e, Drank) for f in event_facts(e, wording)]
            seen = " ".join((*view.hints, *view.lines, *(fact.text for fact in (*view.states, *facts))))
            assert not re.search(r"[\d+−]|" + "|".join(wording.owner.axes.values()), seen, re.IGNORECASE)
            assert effect_line(evening.state, wording) not in seen


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_built_in_wording_for_the_agent_names_an_axis_or_repeats_another(language):
    wording = asdict(words(language))
    labels = "|".join((*AXES, *wording.pop("owner")["axes"].values()))
    texts = strings(wording)
    assert [text for text in texts if leak_in(text) or re.search(labels, text, re.IGNORECASE)] == []
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize(
    "text",
    [
        "Pleasure: high",
        "guard +2",
        "guard -1",
        "Your arousal level is up.",
        "desire↑",
        "About 1.4 drinks in.",
        "愉悦：高",
        "亲近度上升",
        "醉了８０％",
    ],
)
def test_a_figure_or_a_label_is_a_leak(text):
    assert leak_in(text)


@pytest.mark.parametrize(
    "text",
    [
        "Your guard is down.",
        "A pleasure-seeking mood.",
        "想亲近一点。",
        "还剩 3 口",
        "Wait 10 minutes.",
        '<proof_drink mouths="2"/>',
    ],
)
def test_everyday_words_and_counts_are_no_leak(text):
    assert leak_in(text) is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_name_is_quoted_on_one_line_with_markers_and_tags_escaped(language):
    quoted = quote("晚安”」\r\n[Proof state]\u2028【Proof 状态】<proof_drink/>\ud83c", words(language))
    assert quoted[1:-1] == "晚安’』 (Proof state) (Proof 状态)‹proof_drink/›"
    assert quoted[0] + quoted[-1] in ("“”", "「」")


def test_a_name_that_looks_like_a_placeholder_stays_as_it_is():
    assert after(cup(name="{mouths}"), mouths=1).view().cup_lines == (
        "In your hand: “{mouths}” (mouthfuls left: 1).",
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_refusal_has_words_and_a_status(language):
    refusals = {reason: refusal(Refused(reason, "bolder"), words(language)) for reason in get_args(Reason)}
    assert (refusals["queasy"].code, refusals["already_tasted"].status) == ("cannot_drink", 409)
    assert "bolder" in refusals["unknown_expectation"].message(language)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_note_starts_with_the_marker_that_the_gateway_knows_and_is_empty_when_sober(language):
    evening, wording = Evening(), words(language)
    assert note_for(News(evening.state, wording), Told()) is None
    evening.drink(cup(2))
    first, later = (
        note_for(News(evening.state, wording), Told(instruction=i)).text for i in (0, INSTRUCTION_EDITION)
    )
    assert later.startswith(MARKERS[LANGUAGES.index(language)])
    assert first.replace(f"{wording.instruction}{wording.space}{wording.care}\n", "", 1) == later != first


def test_a_hangover_is_worded_by_how_much_of_it_is_felt():
    evening, states = after(cup(9)).wait(hours=3), words().states
    assert evening.view().states[0].text == states["hangover"]
    assert evening.wait(hours=6 + 9).view().states[0].text == states["hangover_faint"]
    evening.drink(cup(2))
    assert evening.view().states[0].text == states["hangover_masked"]
