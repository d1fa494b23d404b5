import pytest
from playwright.sync_api import expect

from proofbar.service.access import owner
from tests.support.browser import Patron
from tests.support.provider import Provider
from tests.support.relaying import chat_body, post

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_provider_is_added_edited_checked_and_removed(browser, bar, provider, language):
    owner.confirm_adult(bar.ctx)
    agent = bar.add_agent(upstream=provider.upstream)
    with Patron(browser, bar, language) as patron, Provider(key="sk-the-second-key") as second:
        form = patron.page.locator("#routes")

        def fill(label, text):
            form.get_by_label(patron.reads(label), exact=True).first.fill(text)

        def served_by_second(model):
            before = len(second.requests)
            assert post(agent, body=chat_body(model=model)).is_success
            return len(second.requests) > before

        patron.sign_in()
        patron.open(f"/agents/{agent.id}/model")
        patron.tap(form.locator("summary"))
        fill("Its address", second.url)
        fill("Its key", second.key)
        patron.press("Save these providers")
        expect(form.locator(".field .problem").first).to_contain_text("claude-*")
        fill("Which models", "claude-*")
        patron.press("Save these providers")
        expect(form.locator("summary")).to_have_count(2)
        assert served_by_second("claude-1")

        patron.tap(form.locator("summary").first)
        fill("Which models", "opus-*")
        patron.press("Save these providers")
        expect(form.locator("summary").first).to_contain_text("opus-*")
        assert served_by_second("opus-1") and not served_by_second("claude-1")
        patron.press("Check them")
        expect(form).to_contain_text(patron.reads("Every provider here passed its test."))

        patron.tap(form.locator("summary").first)
        patron.press("Remove this provider")
        patron.tap(patron.page.locator("#confirm [value=yes]"))
        expect(form.locator("summary")).to_have_count(1)
        assert not served_by_second("opus-1")
