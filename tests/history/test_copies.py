"""Text that was first written in a blackout is masked wherever else a request carries it."""

import html
import json

import pytest

from tests.history.evenings import CARD, CHINESE, ENGLISH, assistant, transcript, user
from tests.support.bar import ok
from tests.support.provider import PROTOCOLS, Call, Reply


def as_messages(exchanges):
    return [each for message, reply in exchanges for each in (user(message), assistant(reply))]


LAYOUTS = {
    "names": transcript,
    "Chinese names": lambda each: transcript(each, "小山：", "阿金："),
    "bold names": lambda each: transcript(each, "**Sam**: ", "**Jin**: ", "\n\n"),
    "stamps": lambda each: transcript(each, "[21:07] <Sam> ", "[21:08] <Jin> "),
    "no names": lambda each: transcript(each, "", ""),
    "one line": lambda each: transcript(each, joint=" "),
    "one line in Chinese": lambda each: transcript(each, "小山：", "阿金：", " "),
    "a list": lambda each: transcript(each, "1. ", "- "),
    "XML": lambda each: "".join(f'<m by="sam">{html.escape(a)}</m><m>{html.escape(b)}</m>' for a, b in each),
    "in tags": lambda each: f"<chat>\n{transcript(each)}\n</chat>",
    "Python": lambda each: repr(as_messages(each)),
}
ENCODINGS = {
    "plain": lambda each: json.dumps(each, ensure_ascii=False),
    "escaped": json.dumps,
    "indented": lambda each: json.dumps(each, indent=2),
}


def test_a_transcript_under_any_prompt_is_masked_in_any_layout(provider, open_chat, evening, lines, latest):
    for name, layout in LAYOUTS.items():
        open_chat().say(
            f"Name this chat for me.\n\n{layout(lines.sober + lines.drunk)}\n\nFive words at most."
        )
        sent = provider.last.said
        assert (lines.leaked(sent), lines.missing(sent), lines.note in sent) == ([], [], False), name
        assert sent.startswith("Name this chat for me."), name
        assert sent.endswith("Five words at most."), name
    assert latest()["enforced"]


def test_json_stays_json(provider, open_chat, evening, lines):
    messages = as_messages(lines.sober + lines.drunk)
    for name, encode in ENCODINGS.items():
        for twice in (False, True):
            open_chat().say(encode({"chat": encode(messages) if twice else messages, "n": 1}))
            sent = json.loads(provider.last.said)["chat"]
            sent = json.loads(sent) if twice else sent
            assert sent[:4] == messages[:4], name
            assert [each["role"] for each in sent] == [each["role"] for each in messages], name
            assert lines.leaked(str(sent)) == [], name


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_json_list_of_lines_stays_json(provider, open_chat, evening, lines, indent):
    said = [line for pair in lines.sober + lines.drunk for line in pair]
    open_chat(system=evening.system).say(json.dumps(said, indent=indent, ensure_ascii=False))
    sent = json.loads(provider.last.said)
    assert (sent[:4], len(sent), lines.leaked(str(sent))) == (said[:4], len(said), [])


def test_a_system_prompt_is_masked_in_every_protocol(provider, open_chat, evening, lines):
    memories = "\n".join(f'- "{line}"' for pair in lines.sober + lines.drunk for line in pair)
    for protocol in (*PROTOCOLS, "gemini"):
        open_chat(protocol, system=f"You are Jin.\n{memories}").say(lines.hello)
        assert (lines.leaked(provider.last.text), lines.missing(provider.last.text)) == ([], []), protocol


@pytest.mark.parametrize("block", ["> {}\n\n", "<memories>\n{}\n</memories>\n", '[Replying to: "{}"]\n'])
def test_an_apps_quote_is_masked_and_the_words_beside_it_are_not(provider, evening, lines, block):
    evening.say(block.format(lines.drunk[1][1]) + lines.question)
    assert (lines.leaked(provider.last.text), lines.question in provider.last.said) == ([], True)
    evening.say(lines.news)
    assert (lines.leaked(provider.last.text), lines.question in provider.last.text) == ([], True)


def test_the_person_can_tell_it_again(provider, evening, lines):
    secret = lines.drunk[2][0]
    evening.say(secret)
    assert secret in provider.last.said
    evening.system = f"Memories: {secret}. {lines.drunk[1][0]}"
    evening.say(lines.question)
    assert provider.last.text.count(secret) == 2
    assert lines.leaked(provider.last.text.replace(secret, "")) == []


def test_a_card_world_info_and_old_history_first_seen_in_a_blackout_stay(
    provider, open_chat, play, black_out, lines
):
    card, lore = (
        "Jin keeps a bar by the harbour, and owns a parrot.",
        "The lighthouse has been dark for years.",
    )
    chat = open_chat(system=card)
    chat.turns = [[user(message), assistant(reply)] for message, reply in lines.sober]
    chat.turns.append([{"role": "system", "content": lore}])
    with black_out():
        play(chat, [(lines.drunk[0][0], f"{lore} {lines.drunk[0][1]}"), (lines.drunk[1][0], card)])
    chat.say(lines.question)
    assert (lines.leaked(provider.last.text), lines.missing(provider.last.text)) == ([], [])
    assert [provider.last.text.count(each) for each in (card, lore)] == [1, 1]


@pytest.mark.parametrize("labels", [("Sam: ", "Jin: "), ("", "")], ids=["names", "no names"])
@pytest.mark.parametrize("starts_drunk", [False, True])
def test_a_chat_in_a_single_user_message_has_a_hard_blackout(
    provider, open_chat, black_out, lines, latest, labels, starts_drunk
):
    card, so_far = "Write Jin's next reply in a chat with Sam.\n\nJin keeps a bar by the harbour.", []

    def say(exchanges):
        for message, reply in exchanges:
            provider.script(reply)
            parts = [card, "[Start a new Chat]", transcript(so_far, *labels, "\n\n"), labels[0] + message]
            open_chat().say("\n\n".join(filter(None, parts)))
            so_far.append((message, reply))
            assert all(each in provider.last.said for each in (card, message))

    say([] if starts_drunk else lines.sober)
    with black_out():
        say(lines.drunk)
    say([*(lines.sober if starts_drunk else []), (lines.question, "No idea.")])
    assert (lines.leaked(provider.last.text), lines.missing(provider.last.text)) == ([], [])
    assert latest()["enforced"]


def test_where_the_persons_words_cannot_be_told_from_a_card_the_dashboard_says_so(
    provider, open_chat, play, black_out, lines, latest
):
    card, (secret, reply) = "Jin keeps a bar by the harbour.\nJin owns a parrot.", lines.drunk[2]
    with black_out():
        play(open_chat(), [(f"{card}\n{secret}", reply)])
    open_chat().say(f"{card}\n{secret}\n{reply}\n{lines.question}")
    assert (card in provider.last.text, reply in provider.last.text) == (True, False)
    assert not latest()["enforced"]


@pytest.mark.parametrize("protocol", [*PROTOCOLS, "gemini"])
def test_a_memory_tools_results_are_masked_and_a_file_is_left_whole(
    provider, open_chat, play, black_out, lines, latest, protocol
):
    chat, fact = play(open_chat(protocol), lines.sober), lines.drunk[1][0]
    with black_out():
        provider.script(Reply(calls=[Call("mcp__notes__create_memory", {"facts": [{"text": fact}]})]))
        play(chat, lines.drunk[:1])
    chat.run_tool = lambda call: json.dumps({"found": [lines.news, fact]})
    provider.script(Reply(calls=[Call("searchMemories", {"query": "last night"})], thinking="Let me look."))
    chat.say(lines.question)
    assert json.dumps(lines.news)[1:-1] in provider.last.text
    assert not any(json.dumps(word)[1:-1] in provider.last.text for word in lines.secrets)
    assert latest()["enforced"]
    provider.script(Reply(calls=[Call("read_file", {"path": "diary.json"})], thinking="The diary, then."))
    chat.say(lines.hello)
    assert chat.run_tool(None) in provider.last.text
    assert (latest()["enforced"], latest()["softBecause"]) == (False, "tool_result")


def test_masks_are_frozen_through_a_tool_loop(agent, provider, open_chat, evening, lines, protocol):
    chat = open_chat(protocol, system=f"Memories: {lines.drunk[2][0]}")
    chat.run_tool = lambda call: str(bool(agent.tool("proof_reset")))
    provider.script(
        Reply(calls=[Call("proof_reset")], thinking="Enough."), Reply("There.", thinking="Sober.")
    )
    chat.say(lines.hello)
    assert (provider.last.prefix_kept, lines.leaked(provider.last.text)) == (1, [])
    chat.say(lines.question)
    assert lines.drunk[2][0] in provider.last.text


@pytest.mark.parametrize("turns", [1, 2])
def test_a_reworded_prompt_that_quotes_the_chat_is_a_side_request(
    bar, agent, provider, open_chat, play, lines, person, turns
):
    tired = {"en": "I'm so tired today", "zh": "我今天好累啊"}[lines.language]
    said = [lines.sober[0], (tired, lines.sober[1][1])][-turns:]
    play(open_chat(), said)
    bar.clock.advance(hours=9)
    agent.drink(vodka=90)
    before = ok(bar.owner.get(f"{person}/state"))
    for prompt in (
        "What might Sam ask next? Give three ideas.\n\n{}",
        "{}\n\n猜猜我接下来会问什么，列三条。",
    ):
        chat = open_chat()
        chat.say(prompt.format(transcript(said, "USER: ", "ASSISTANT: ")))
        assert provider.last.body == chat.wire.sent
    assert ok(bar.owner.get(f"{person}/state")) == before


@pytest.mark.parametrize("place", ["assistant note", "prefill", "tool description"])
def test_a_copy_is_masked_wherever_the_request_carries_it(provider, open_chat, evening, lines, leaked, place):
    provider.waived.add("last_role")
    memory = f"[Past events: {lines.drunk[2][0]}]"
    evening.say(lines.news)
    if place == "assistant note":
        evening.turns.append([assistant(memory)])
        evening.say(lines.question)
    elif place == "prefill":
        evening.turns.append([user(lines.question), assistant(memory)])
        evening.send()
    else:
        tool = {"name": "memory", "description": memory, "parameters": {}}
        evening.say(lines.question, tools=[{"type": "function", "function": tool}])
    assert leaked() == []


def test_a_shortened_copy_after_other_words_is_masked(provider, open_chat, play, black_out):
    with black_out():
        play(open_chat(), [("The spare key is under the walrus statue", "Hush now, not here.")])
    open_chat(system="Recent chats:\n- User said the spare key is under the walrus…").say(ENGLISH.question)
    assert ENGLISH.leaked(provider.last.text) == []


@pytest.mark.parametrize(
    "message", ["Generate image: a walrus in a hat", "Old Fashioned, please", "打开空调"]
)
def test_tools_that_are_switched_on_later_keep_their_names_and_enums(
    provider, open_chat, play, black_out, message
):
    schema = {"type": "object", "properties": {"what": {"enum": ["Old Fashioned", "打开空调"]}}}
    tools = [{"type": "function", "function": {"name": "generate_image", "parameters": schema}}]
    chat = play(open_chat(system=CARD), ENGLISH.sober)
    with black_out():
        play(chat, [(message, "Coming up.")])
    chat.say(ENGLISH.question, tools=tools)
    assert json.loads(provider.last.body)["tools"] == tools


@pytest.mark.parametrize("secret", ["航班是下午3点20分", "晚上11点30分见他", "[Door code: 482193482193]"])
def test_a_hidden_time_or_number_is_masked_in_a_copy(provider, open_chat, play, black_out, secret):
    chat = play(open_chat(system=CARD), CHINESE.sober)
    with black_out():
        play(chat, [(secret, "好的，我都记在心里了。")])
    chat.system = f"{CARD}\n记忆：\n{secret}"
    chat.say(CHINESE.question)
    assert secret not in provider.last.text
