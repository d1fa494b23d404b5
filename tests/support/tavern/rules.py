"""What must hold in each scene. The page and its tapes are held to the same rules."""

import pytest

from tests.support.tavern import story
from tests.support.tavern.scenes import ASIDE, SECRETS

NOTE, GAP, OFFER = "[Proof state]", "[Memory gap]", "You are handed a cup"
THE_APPS_OWN = (
    *story.DESCRIPTION.split("\n"),
    *story.POST_HISTORY.split("\n"),
    story.AUTHORS_NOTE,
    story.STANDING_LORE,
    "Only when I stop climbing.",
)


def secrets_in(text):
    return [secret for secret in SECRETS if secret in text]


def missing_from(text, lines=THE_APPS_OWN):
    return [line for line in lines if line not in text]


def after(text, words):
    return text[text.index(words) + len(words) :]


def news(seen, earlier):
    return seen.text.count(NOTE) - earlier.text.count(NOTE)


class Always:
    """A subclass names its `scene` and `setups`. The test module says how `stage` plays them."""

    def test_the_provider_takes_every_request_and_its_last_role_is_the_apps(self, stage):
        assert stage.provider.refusals == []
        received = [request.json for seen in stage.values() for request in seen.requests]
        assert [body["messages"][-1]["role"] for body in received] == [
            body["messages"][-1]["role"] for body in stage.sent
        ]


class Drinking(Always):
    def test_the_reader_never_sees_a_tag(self, stage):
        assert [
            seen.shown for seen in stage.values() if "<proof_" in seen.shown or "<inner" in seen.shown
        ] == []

    def test_with_nothing_to_do_the_request_is_unchanged(self, stage):
        assert stage["sober"].request.json == stage.sent[0]
        assert missing_from(stage["sober"].text, (*THE_APPS_OWN, story.GREETING)) == []

    def test_a_handed_cup_is_shown_right_after_the_humans_words_and_drunk(self, stage):
        assert after(stage["cup"].text, "And this is for you.").startswith(f"\n\n{NOTE}")
        assert stage["cup"].text.count(OFFER) == 1
        assert stage["cup"].drinks > 0

    def test_an_aside_is_shown_as_a_fold_and_the_model_gets_its_tags_back(self, stage):
        assert stage["cup"].shown.startswith("<details>")
        own_words = f"<inner_voice>{ASIDE}</inner_voice>\n\nTo the lamp, then.\n\n<proof_drink/>"
        assert own_words in stage["swiped back"].text
        assert "<details>" not in stage["swiped back"].text

    def test_a_swipe_is_sent_the_same_and_its_choice_replaces_the_first(self, stage):
        assert stage["swipe"].request.body == stage["cup"].request.body
        assert stage["swipe"].drinks == 0

    def test_swiping_back_brings_the_drink_back(self, stage):
        assert stage["swiped back"].drinks == stage["cup"].drinks
        assert news(stage["swiped back"], stage["cup"]) == 1

    def test_impersonation_is_shown_no_cup_and_gets_no_new_note(self, stage):
        assert news(stage["impersonate"], stage["swiped back"]) == 0
        assert stage["impersonate"].shown == "I could stay a while."

    def test_an_edited_message_is_offered_the_cup_again_and_it_is_drunk_once(self, stage):
        assert OFFER in after(stage["edit"].text, "if you dare.")
        assert stage["edit"].drinks == stage["second cup"].drinks > stage["cup"].drinks

    def test_continuing_a_reply_keeps_its_drink_and_its_tag(self, stage):
        assert stage["continue"].drinks == stage["continued"].drinks == stage["edit"].drinks
        assert "Bitter as February, that one.\n\n<proof_drink/>" in stage["continued"].text

    def test_continuing_a_reply_opens_no_turn(self, stage):
        assert news(stage["continue"], stage["edit"]) == 0

    def test_the_apps_own_text_always_reaches_the_model(self, stage):
        assert {name: lost for name, seen in stage.items() if (lost := missing_from(seen.text))} == {}
        assert story.KEYED_LORE in stage["blackout"].text
        assert story.KEYED_LORE in stage["window"].text


class Evening(Drinking):
    scene, setups = "evening", ("openai", "claude", "merge", "strict", "prefill", "prefill_as_user")

    def test_the_open_turn_of_a_blackout_is_visible_and_the_one_before_is_not(self, stage):
        assert secrets_in(stage["blackout"].text) == secrets_in(stage["blackout swipe"].text) == [SECRETS[0]]
        assert secrets_in(stage["still out"].text) == []
        assert secrets_in(stage["blackout continue"].text) == [SECRETS[3]]

    @pytest.mark.parametrize("step", ["summary", "morning", "later", "window"])
    def test_a_blackout_hides_its_turns_even_when_edited_and_continued(self, stage, step):
        assert secrets_in(stage[step].text) == []
        assert "money" not in stage[step].text
        assert stage[step].text.count(GAP) == 1

    def test_the_turns_around_a_blackout_stay(self, stage):
        kept = (story.GREETING, "lamp oil", "You made a face.", "nothing of the kind", "remember any of it")
        assert missing_from(stage["later"].text, (*kept, "Nothing after the red one.")) == []
        assert "ok" in after(stage["later"].text, "Nothing after the red one.").split()

    def test_a_summary_gets_no_new_note_and_stays_in_the_prompt(self, stage):
        assert news(stage["summary"], stage["continued"]) == 0
        assert stage["summary"].shown in stage["window"].text

    def test_a_reset_gives_everything_back(self, stage):
        assert secrets_in(stage["reset"].text) == list(SECRETS[1:])
        assert GAP not in stage["reset"].text


class Flattened(Evening):
    setups = ("single",)

    def test_a_chat_in_one_message_has_a_hard_blackout(self, stage):
        assert stage.traffic["latest"]["enforced"]


class DrunkFromTheStart(Always):
    scene, setups = "drunk_from_the_start", ("openai", "claude", "strict")

    def test_the_first_message_gets_a_note_which_a_swipe_keeps(self, stage):
        assert NOTE in after(stage["first"].text, SECRETS[0])
        assert stage["swipe"].request.body == stage["first"].request.body

    @pytest.mark.parametrize("step", ["morning", "later"])
    def test_the_first_turn_goes_and_the_card_and_the_greeting_stay(self, stage, step):
        assert secrets_in(stage[step].text) == []
        assert missing_from(stage[step].text, (*THE_APPS_OWN, story.GREETING, GAP)) == []


class Company(Always):
    scene, setups = "company", ("openai", "claude", "merge", "strict")

    def test_only_the_agents_character_gets_notes_and_cups(self, stage):
        requests = [request for seen in stage.values() for request in seen.requests]
        others = [request.text for request in requests if f"only as {story.OTHER}" in request.text]
        agents = [request.text for request in requests if f"only as {story.AGENT}" in request.text]
        assert len(others) == 6
        assert [text for text in others if NOTE in text or OFFER in text or "<inner_voice>" in text] == []
        assert [NOTE in text for text in agents] == [True] * 5

    def test_the_agents_tag_comes_back_on_its_own_reply(self, stage):
        assert "Mine, I think.\n\n<proof_drink/>" in stage["next"].requests[0].text

    def test_so_does_the_tag_of_its_second_reply_in_a_turn(self, stage):
        assert "The red one is mine too.\n\n<proof_drink/>" in stage["next"].requests[0].text

    def test_another_speaker_sees_the_message_that_it_answers_in_a_blackout(self, stage):
        assert secrets_in(stage["blackout"].requests[1].text) == [SECRETS[0], SECRETS[2]]

    def test_another_speaker_is_told_of_the_gap_but_not_that_it_drank(self, stage):
        agents, others = (request.text for request in stage["morning"].requests)
        assert GAP in others
        assert ("You drank too much" in agents, "You drank too much" in others) == (True, False)

    def test_the_agent_drinks_and_another_speakers_reply_undoes_nothing(self, stage):
        assert OFFER in stage["cup"].requests[0].text
        assert stage["other swipes"].drinks == stage["impersonate"].drinks == stage["cup"].drinks > 0

    def test_a_drink_in_the_agents_second_reply_adds_to_the_first(self, stage):
        assert stage["next"].drinks == stage["agent again"].drinks > stage["cup"].drinks

    def test_the_agent_forgets_what_everyone_said_in_its_blackout(self, stage):
        text = stage["morning"].requests[0].text
        assert secrets_in(text) == []
        assert missing_from(text, (*THE_APPS_OWN, GAP, "She is nothing of the sort.")) == []


class OpenBar(Always):
    scene, setups = "open_bar", ("openai", "claude", "strict")

    def test_the_reader_never_sees_a_tag(self, stage):
        assert [seen.shown for seen in stage.values() if "proof_" in seen.shown] == []

    def test_the_tags_are_taught_once_and_given_back(self, stage):
        text = stage["too much"].text
        assert text.count("Kinds:") == 1
        assert 'You remembered.\n\n<proof_eat name="Birthday Cake" kind="sweet"/>' in text

    def test_the_log_holds_what_the_kept_replies_had(self, stage):
        kept = [item["drinkId"] for item in reversed(stage.log) if not item["withdrawn"]]
        assert kept == [
            "whisky",
            "beer",
            "birthday_cake",
            "water",
            *["whisky"] * 3,
            "long_island",
            "hangover_soup",
        ]

    def test_a_swipe_takes_a_drink_back(self, stage):
        assert stage["swipe"].drinks == stage["eat"].drinks < stage["another"].drinks

    def test_soup_helps_in_the_morning(self, stage):
        before, after = stage.before_soup, stage.after_soup
        assert "hangover" in before["states"]
        assert after["forecast"]["hangoverOverAt"] < before["forecast"]["hangoverOverAt"]
        assert after["axes"]["precision"] > 0.8 * before["axes"]["precision"]


def for_each_setup(metafunc):
    if metafunc.cls:
        metafunc.parametrize("setup", metafunc.cls.setups, scope="class")
