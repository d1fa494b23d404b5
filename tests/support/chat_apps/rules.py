"""What must hold after the evening, in the real app and from its tape alike."""

from tests.support.chat_apps.scene import ASIDE, PROMISE, SECRET, SUMMARY, kind_of


class Rules:
    side_requests: frozenset

    def test_the_provider_accepts_every_request(self, evening):
        assert evening.provider.refusals == []

    def test_the_model_gets_its_aside_back_as_a_tag(self, evening):
        assert f"<inner_voice>{ASIDE}</inner_voice>" in evening.turn("cup").text

    def test_the_cup_follows_the_reply_that_is_kept(self, evening):
        assert all("Negroni" in evening.turn(step).said for step in ("cup", "declined", "drunk again"))
        cup, declined, again, warm = (evening.drinks[s] for s in ("cup", "declined", "drunk again", "warm"))
        assert declined == 0 < cup == again == warm

    def test_side_requests_are_no_turns(self, evening):
        every = [request for step in evening.requests.values() for request in step]
        sides = [request for request in every if kind_of(request) != "turn"]
        assert set(map(kind_of, sides)) == self.side_requests
        # A summary that is summed up again is given back what it lacked, and nothing else.
        noted = [request for request in sides if "[Proof state]" in request.said]
        assert all(request.said.count("[Proof state]") == 1 and SECRET in request.said for request in noted)
        assert all(request in evening.requests["morning"] for request in noted)

    def test_what_was_said_in_the_blackout_is_in_no_later_request_of_any_kind(self, evening):
        assert SECRET in evening.turn("secret").said
        later = [each for step in ("secret", "forgotten", "compacted") for each in evening.requests[step]]
        later.remove(evening.turn("secret"))
        assert [kind_of(each) for each in later if "flowerpot" in each.text] == []

    def test_what_was_said_sober_is_summed_up(self, evening):
        (compaction,) = (each for each in evening.requests["compacted"] if kind_of(each) == "compaction")
        assert "I walked here" in compaction.text and SUMMARY in evening.turn("compacted").text

    def test_the_blackout_comes_back_in_the_morning(self, evening):
        assert SECRET in evening.turn("morning").text and PROMISE in evening.turn("morning").text


class OpenWebUIRules(Rules):
    side_requests = frozenset({"title", "tags", "follow-ups", "compaction"})

    def test_its_headings_are_not_taken_for_part_of_a_hidden_reply(self, evening):
        assert any("### Recent Messages" in request.text for request in evening.requests["compacted"])
        assert "### Recent Messages" not in evening.turn("morning").text


class AstrBotRules(Rules):
    side_requests = frozenset({"title", "compaction"})
