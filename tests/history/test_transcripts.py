"""Apps copy the chat into the prompt for a summary or a title, and Hermes quotes the latest messages."""

import pytest

from tests.support.bar import ok

SECRET = "The spare key is under the walrus statue, by the second step of the porch"
PREAMBLES = {
    "TURNS TO SUMMARIZE:": "Use this exact structure:",
    "NEW TURNS TO INCORPORATE:": "Update the summary using this exact structure.",
}
ECHO = (
    f"User asked (deterministic, from compacted turns): '{SECRET}'\n"
    "Historical only; newer protected-tail messages after this summary win."
)


def prompt(chat, opens="TURNS TO SUMMARIZE:"):
    entries = [
        f"[{message['role'].upper()}]: {message['content']}" for turn in chat.turns for message in turn
    ]
    task = "You are a summarization agent creating a context checkpoint."
    return "\n\n".join([task, f"{opens}\n" + "\n\n".join(entries), PREAMBLES[opens]])


@pytest.fixture
def chat(open_chat, black_out):
    held = open_chat()
    held.say("ok")
    with black_out():
        held.say(SECRET)
        held.say("ok")
    held.say("Good morning")
    return held


@pytest.mark.parametrize("opens", PREAMBLES)
def test_a_transcript_loses_its_hidden_turns_and_keeps_a_sober_one_of_the_same_words(
    chat, open_chat, provider, opens
):
    open_chat().say(prompt(chat, opens))
    sent = provider.last.said
    assert [turn[-1]["content"] in sent for turn in chat.turns] == [True, False, False, True]
    assert ("walrus" in sent, sent.count("[USER]: ok"), sent.count("[USER]: [Memory gap]")) == (False, 1, 1)
    assert sent.endswith(f"\n\n{PREAMBLES[opens]}")


def test_a_transcript_that_ends_in_a_hidden_message_loses_it(chat, open_chat, provider):
    chat.turns = [chat.turns[0], chat.turns[1][:1]]
    open_chat().say(prompt(chat))
    assert "walrus" not in provider.last.text
    assert provider.last.said.endswith("Use this exact structure:")


@pytest.mark.parametrize("last_turn", [2, 3])
@pytest.mark.parametrize(
    ("user", "assistant", "layout"),
    [
        ("[USER]: ", "[ASSISTANT]: ", "<conversation>\n{}\n</conversation>\nBe brief."),
        ("User: ", "Assistant: ", "{}"),
        ("用户：", "助手：", "<content>\n{}\n</content>"),
    ],
)
def test_any_transcript_that_is_labelled_by_role_loses_its_hidden_turns(
    chat, open_chat, provider, user, assistant, layout, last_turn
):
    labels, turns = {"user": user, "assistant": assistant}, chat.turns[: last_turn + 1]
    lines = "\n".join(labels[message["role"]] + message["content"] for turn in turns for message in turn)
    open_chat().say(f"You are a conversation compression assistant.\n{layout.format(lines)}")
    sent = provider.last.said
    assert [turn[-1]["content"] in sent for turn in turns] == [True, False, False, True][: len(turns)]
    assert ("walrus" in sent, sent.count(f"{user}ok"), sent.count("[Memory gap]")) == (False, 1, 1)
    assert "[Proof state]" not in sent
    assert sent.endswith(layout.partition("{}")[2].strip())


def test_a_hidden_line_can_still_be_translated(chat, open_chat, provider):
    open_chat().say(f"You are a translation expert, skilled in many languages.\n{SECRET}")
    assert SECRET in provider.last.said


def test_an_echo_is_masked_until_the_blackout_is_over(bar, agent, chat, open_chat, provider):
    chat.turns = [[chat.human(f"[CONTEXT COMPACTION] They drank.\n{ECHO}\nThen they slept.")], chat.turns[-1]]
    chat.say("Coffee?")
    assert "walrus" not in provider.last.text
    assert all(kept in provider.last.text for kept in ("They drank.", "Then they slept."))
    ok(bar.owner.post(f"/api/agents/{agent.id}/reset"))
    chat.say("Toast?")
    assert ECHO in provider.last.text
