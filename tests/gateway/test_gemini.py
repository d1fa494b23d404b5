"""What is particular to Gemini's protocol. The other files here run in it too."""

import logging

import pytest
from google.genai import errors, types

from tests.support.provider import PATHS, Call, Raw, Reply
from tests.support.provider.chat import Chat
from tests.support.relaying import chat_body, own_error, post

MODEL = "gemini-3-pro"
SECRET = "The key is under the mat"


@pytest.fixture
def sdk(server, agent):
    return Chat(server.url, agent.key, "gemini").sdk


def test_the_sdks_own_chat_streams_an_evening(bar, provider):
    agent = bar.add_agent(upstream=provider.upstream, voice="details", person="me")
    sdk = Chat(bar.url, agent.key, "gemini").sdk
    chat = sdk.chats.create(model=MODEL, config={"system_instruction": "Be kind."})

    def say(text, reply):
        provider.script(Reply(reply, thinking="Not <proof_decline/>."))
        return "".join(chunk.text or "" for chunk in chat.send_message_stream(text))

    agent.hand(drinkId="whisky")
    written = "<inner_voice>Cold hands.</inner_voice>\n\nCheers, then.\n\n<proof_drink/>"
    shown = say("I'm exhausted.", written)
    assert "Whisky" in provider.last.said and "<details>" in shown and "proof_" not in shown
    assert agent.state()["alcohol"] > 0
    assert bar.owner.get("/api/people/me/evidence").json()["items"]
    agent.drink(vodka=270)
    say(SECRET, "I will remember the mat, I promise.")
    say("What did I say?", "No idea at all.")
    assert "the mat" not in provider.last.text and written in provider.last.text
    bar.clock.advance(days=3)
    say("And now?", "Now I do.")
    assert SECRET in provider.last.text and provider.refusals == []


def test_the_sdk_runs_a_tool_loop_and_the_signature_returns(agent, sdk, provider):
    def look(at: str) -> str:
        return f"{at}: red"

    agent.drink(vodka=90)
    provider.script(Reply(calls=[Call("look", {"at": "cup"}), Call("look", {"at": "sky"})]), "Both are red.")
    assert (
        sdk.chats.create(model=MODEL, config={"tools": [look]}).send_message("Look.").text == "Both are red."
    )
    assert provider.last.results == ["cup: red", "sky: red"] and provider.last.extends(provider.requests[0])
    assert b"skip_thought" not in provider.last.body


@pytest.mark.parametrize("path", [PATHS["gemini"], "/v1beta/models"])
def test_a_key_in_the_query_opens_it_and_never_goes_upstream_or_into_a_log(
    server, agent, provider, caplog, path
):
    caplog.set_level(logging.DEBUG, "proofbar")
    caplog.set_level(logging.DEBUG, "uvicorn")
    method, body = ("POST", chat_body("gemini")) if ":" in path else ("GET", None)
    assert (
        server.client()
        .request(method, f"{path}?key={agent.key}&a=1&api_key={agent.key}", content=body)
        .status_code
        == 200
    )
    assert (provider.last.query, provider.last.headers["x-goog-api-key"]) == ("a=1", provider.key)
    provider.script(Raw(die_at=0))
    failed = server.client().request(method, f"{path}?key={agent.key}", content=body)
    assert own_error(failed, "gemini")[0] == 502
    assert agent.key not in caplog.text + failed.text + str(provider.last.headers)


def test_a_wrong_key_is_an_error_that_the_sdk_reads(server):
    with pytest.raises(errors.ClientError, match=r"UNAUTHENTICATED.*Proofbar"):
        Chat(server.url, "pb_wrong", "gemini").say("Hi")


def test_counting_sees_the_edited_history_in_either_form(server, agent, sdk, provider):
    chat = Chat(server.url, agent.key, "gemini")
    agent.drink(vodka=270)
    chat.say(SECRET)
    chat.say("What did I say?")
    edited, history = provider.last, chat.messages[:-1]
    assert sdk.models.count_tokens(model="m", contents=history).total_tokens
    wrapped = {"generateContentRequest": {"model": "models/m", "contents": history}}
    assert agent.http.post("/v1beta/models/m:countTokens", json=wrapped).is_success
    assert [request.entries for request in provider.requests[-2:]] == [edited.entries] * 2
    assert SECRET not in provider.last.text


def test_a_stream_without_events_is_one_array(agent, provider):
    agent.hand(drinkId="whisky")
    provider.script("Cheers.<proof_drink/> <")
    chunks = agent.http.post("/v1beta/models/m:streamGenerateContent", content=chat_body("gemini")).json()
    assert "".join(types.GenerateContentResponse(**chunk).text for chunk in chunks) == "Cheers. <"
    assert agent.state()["alcohol"] > 0


@pytest.mark.parametrize("framing", [b"%s", b"data: %s\r\n\r\n"])
def test_a_blocked_prompt_reaches_the_app_as_it_is(agent, provider, framing):
    blocked = framing % b'{"promptFeedback": {"blockReason": "SAFETY"}}'
    provider.script(Raw(blocked))
    assert post(agent, "gemini", streamed=True).content == blocked


def test_snake_case_and_a_lone_message_are_read_and_the_rest_survives(agent, provider):
    agent.drink(vodka=90)
    provider.waived.add("required_fields")
    rest = '"safetySettings":[{"threshold":"OFF"}],"generation_config":{"seed":18446744073709551617}'
    lone = '"system_instruction":{"parts":[{"text":"Be kind."}]},"contents":{"parts":{"text":"Hi"}}'
    body = f"{{{lone},{rest}}}"
    post(agent, "gemini", body=body.encode())
    assert "[Proof state]" in provider.last.said and rest.encode() in provider.last.body


def test_history_in_a_cache_is_reported_as_out_of_reach(server, agent):
    post(agent, "gemini", body=chat_body("gemini", cachedContent="cachedContents/1"))
    latest = server.owner.get(f"/api/agents/{agent.id}/traffic").json()["latest"]
    assert (latest["protocol"], latest["softBecause"]) == ("gemini", "provider_history")


def test_a_drink_by_tool_follows_the_regenerate_though_calls_have_no_ids(server, agent, provider):
    chat = Chat(server.url, agent.key, "gemini", model=MODEL)
    chat.run_tool = lambda call: agent.tool("proof_drink", **call.arguments)["offerId"]
    drunk = []
    for number in range(4):
        provider.script(
            Reply(calls=[Call("proof_drink", {"drinkId": "whisky"})]), f"That was warm, take {number}."
        )
        chat.regenerate() if number else chat.say("Have one.")
        drunk.append(agent.state()["lifetimeDrinks"])
    assert drunk[0] > 0 and drunk == drunk[:1] * 4
    provider.script(Reply(calls=[Call("proof_drink", {"drinkId": "whisky"})]), "And a second one.")
    chat.say("Have another.")
    assert agent.state()["lifetimeDrinks"] == pytest.approx(2 * drunk[0], abs=0.1)


def test_a_memory_tool_does_not_give_back_what_was_said_in_a_blackout(bar, provider):
    agent = bar.add_agent(upstream=provider.upstream)
    chat = Chat(bar.url, agent.key, "gemini", model=MODEL)
    chat.run_tool = lambda call: (
        f"Found: {SECRET}. Also: she likes rain." if call.name == "search_memory" else "ok"
    )
    agent.drink(vodka=270)
    provider.script(Reply(calls=[Call("add_memory", {"text": SECRET})]), "It is safe with me.")
    chat.say(SECRET)
    provider.script(Reply(calls=[Call("search_memory")]), "Nothing there.")
    chat.say("What did I say?")
    assert "the mat" not in provider.last.text and "likes rain" in provider.last.results[0]


@pytest.mark.parametrize(
    ("path", "envelope"),
    [
        ("/v1beta/tunedModels/mine:generateContent", None),
        ("/v1/publishers/google/models/m:streamGenerateContent", None),
        ("/v1beta/v1alpha/models/m:generateContent", None),
        ("/v1beta/cachedContents", None),
        ("/v1beta/models/m:countTokens", "generate_content_request"),
    ],
)
def test_hidden_turns_reach_no_other_address_of_a_model(server, agent, provider, path, envelope):
    chat = Chat(server.url, agent.key, "gemini")
    agent.drink(vodka=270)
    chat.say(SECRET)
    chat.say("What did I say?")
    body = {"contents": chat.messages[:-1]}
    agent.http.post(path, json=body | ({envelope: body} if envelope else {}))
    assert len(provider.requests) == 3 and provider.last.path.endswith(path.split("/", 2)[2])
    assert b"What did I say?" in provider.last.body and b"the mat" not in provider.last.body
