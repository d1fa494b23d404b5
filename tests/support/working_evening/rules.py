"""What must hold, whether the real program played the evening or its tape did."""

from tests.support.working_evening.scene import SECOND_SECRET, SECRET, SUMMARY

NOTE = "[Proof state]"


class Rules:
    def test_a_link_is_drunk_over_mcp_and_the_next_turn_is_told(self, evening):
        assert evening.state["lifetimeDrinks"] > 5
        assert [NOTE in request.text for request in evening.turns["drink"]] == [False, False]
        assert NOTE in evening.turns["secret"][0].said

    def test_a_tool_loop_sees_its_own_turn_and_only_extends_the_request(self, evening):
        first, second, third = evening.turns["secret"]
        assert first.extends(evening.turns["drink"][-1])
        assert second.extends(first)
        assert third.extends(second)
        assert all(f"{SECRET} {word}" in third.text for word in ("statue", "one", "two"))

    def test_the_blacked_out_turn_is_lost_with_its_tool_calls(self, evening):
        morning = evening.turns["morning"][0]
        calls = [entry.value[0] for entry in morning.entries if entry.kind == "call"]
        assert [name.rpartition("__")[2] for name in calls] == ["proof_drink_link"]
        assert sum(entry.kind == "result" for entry in morning.entries) == 1
        assert SECRET not in morning.text
        assert "Down it goes." in morning.text

    def test_a_sub_agent_stays_sober(self, evening):
        assert evening.delegated
        assert not any(NOTE in request.text for request in evening.delegated)

    def test_a_compaction_sums_up_what_the_agent_remembers(self, evening):
        assert "Good morning" in evening.compactions[0].text
        assert SUMMARY in evening.turns["coffee"][-1].text
        assert SUMMARY in evening.turns["walk"][-1].text

    def test_after_a_compaction_the_agent_still_knows_its_state(self, evening):
        assert all(NOTE in evening.turns[step][-1].text for step in ("coffee", "toast", "walk"))

    def test_no_later_request_of_any_kind_holds_the_lost_turn(self, evening):
        assert [request.said[:80] for request in evening.after_blackout if SECRET in request.text] == []

    def test_a_compaction_inside_a_blacked_out_turn_keeps_nothing_of_it(self, evening):
        before, after = evening.turns["second secret"][-2:]
        assert not after.extends(before)
        assert NOTE in after.text
        later = (*evening.compactions, *evening.after_second_blackout)
        assert [request.said[:80] for request in later if SECOND_SECRET in request.text] == []

    def test_a_strict_provider_refuses_nothing(self, evening):
        assert evening.refusals == []
