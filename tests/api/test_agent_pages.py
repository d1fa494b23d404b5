from tests.support.bar import ok


def test_agents_are_listed_in_pages_oldest_first(bar):
    made = []
    for name in ("Zed", "Ann", "Bo", "Cy", "Di"):
        made.append(bar.add_agent(name=name).id)
        bar.clock.advance(seconds=name in ("Zed", "Cy"))
    listed, query = [], {"limit": 2}
    while (page := ok(bar.owner.get("/api/agents", params=query)))["next"]:
        listed, query["after"] = listed + page["items"], page["next"]
    assert [agent["id"] for agent in listed + page["items"]] == made
    for wanted in (" aNN ", made[1]):
        assert [
            agent["id"] for agent in ok(bar.owner.get("/api/agents", params={"name": wanted}))["items"]
        ] == [made[1]]
