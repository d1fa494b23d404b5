"""Hidden words in the newest message: the person tells them again, or the app quotes them."""

import pytest

from tests.history.evenings import CARD, user
from tests.support.provider import Reply
from tests.support.provider.chat import SDK_ERRORS


def test_the_person_can_tell_it_again_in_a_new_chat(provider, open_chat, evening, lines):
    open_chat(system=evening.system).say(f"{lines.drunk[1][0]}. {lines.drunk[2][0]}")
    assert lines.drunk[2][0] in provider.last.said


def test_the_person_can_tell_it_again_in_a_list(provider, evening, lines):
    evening.say(f"Here is what I told you:\n- {lines.drunk[2][0]}")
    assert lines.drunk[2][0] in provider.last.said


@pytest.mark.parametrize(
    "form",
    [
        '[Replying to: "{}"] ',
        "[引用消息(Jin: {})] ",
        "「Jin：{}」\n- - - - - - - - - - - - - - -\n",
        'Replying to Jin: "{}"\n',
        "Relevant memories:\n1. {}\n\n",
        "Relevant memories:\n* {}\n\n",
        "【相关记忆】\n{}\n【用户消息】\n",
        "[Memories]\n{}\n[/Memories]\n",
        "```memory\n{}\n```\n",
        "Context: <memories>{}</memories>\n",
    ],
    ids=["inline", "AstrBot", "WeChat", "plain", "numbers", "stars", "headings", "BBCode", "fence", "tag"],
)
def test_an_apps_quote_of_a_hidden_reply_is_masked_in_any_form(evening, lines, leaked, form):
    evening.say(form.format(lines.drunk[1][1]) + lines.question)
    assert leaked() == []


def test_a_failed_sober_regenerate_unmasks_nothing(provider, evening, lines, leaked):
    kept = list(evening.turns[-1])
    provider.script(Reply(status=500))
    with pytest.raises(SDK_ERRORS):
        evening.regenerate()
    evening.turns[-1], evening.system = kept, f"Memories: {lines.drunk[2][0]}"
    evening.say(lines.question)
    assert leaked() == []


def test_a_title_request_with_only_the_first_message_does_not_unmask_it(
    open_chat, play, black_out, lines, leaked
):
    with black_out():
        chat = play(open_chat(system=CARD), lines.drunk[2:])
    open_chat().say(f"Give a short title to a chat that starts with this message:\n{lines.drunk[2][0]}")
    chat.system = f"{CARD}\nMemories: {lines.drunk[2][0]}"
    chat.say(lines.question)
    assert leaked() == []


def test_the_words_beside_an_apps_quote_are_hidden_in_their_turn(open_chat, play, black_out, lines, leaked):
    chat = play(open_chat(system=CARD), lines.sober)
    message, reply = lines.drunk[2]
    with black_out():
        play(chat, [lines.drunk[1], (f'[Replying to: "{lines.drunk[1][1]}"] {message}', reply)])
    chat.system = f"Memories: {message}"
    chat.say(lines.question)
    assert leaked() == []


def test_a_hidden_list_that_is_sent_anew_arrives_whole(provider, open_chat, play, black_out, lines):
    message = f"{lines.hello}\n- {lines.drunk[1][0]}\n- {lines.drunk[2][0]}"
    chat = play(open_chat(), lines.sober)
    with black_out():
        play(chat, [(message, lines.drunk[0][1])])
    chat.regenerate()
    assert message in provider.last.text
    chat.say(lines.question)
    assert message in provider.last.text


@pytest.mark.parametrize("shape", ["two stamps", "stamp and note", "emoticons", "scene", "numbers"])
def test_the_person_can_tell_it_again_among_stamps_and_signs(provider, evening, lines, shape):
    secret = lines.drunk[2][0]
    *first, last = {
        "two stamps": [f"[09:02] {secret}", f"[09:03] {lines.question}"],
        "stamp and note": [f"[09:02] {secret}\n[Author's note: keep replies short]"],
        "emoticons": [f"[抱抱]{secret}[流泪]{lines.hello}"],
        "scene": [f"【第二天早上】\n{secret}\n<3"],
        "numbers": [f"I told you two things:\n1. {lines.drunk[1][0]}\n2. {secret}\nRemember now?"],
    }[shape]
    evening.turns.append([user(each) for each in first])
    evening.say(last)
    assert secret in provider.last.text


def test_the_person_can_retell_a_drunk_opener_in_a_new_chat(provider, open_chat, play, black_out, lines):
    with black_out():
        play(open_chat(system=f"Today is Thursday. {CARD}"), lines.drunk[2:])
    open_chat(system=f"Today is Friday. {CARD}").say(f"{lines.hello}\n{lines.drunk[2][0]}")
    assert lines.drunk[2][0] in provider.last.said
