"""Someone at SillyTavern's page: buttons for what is tested, its slash commands for the rest."""

import re

from playwright.sync_api import expect

from tests.support.tavern import story

_PATIENCE = 120_000
_IDLE = """() => !document.body.dataset.generating && !document.body.dataset.swiping
    && !SillyTavern.getContext().streamingProcessor"""
_POST = """async ([path, body]) => {
    const app = SillyTavern.getContext();
    const headers = app.getRequestHeaders();
    const answer = await fetch(path, {method: 'POST', headers, body: JSON.stringify(body)});
    if (!answer.ok) throw new Error(`${path}: ${answer.status}`);
    await app.getCharacters();
}"""
_NAMES = {"default": 0, "completion": 1, "content": 2}


class Tavern:
    def __init__(self, browser, url):
        self.page = browser.new_context(locale="en-GB", viewport={"width": 1280, "height": 900}).new_page()
        self.page.set_default_timeout(_PATIENCE)
        self.page.route(re.compile(f"^(?!{re.escape(url)}/)http"), lambda route: route.abort())
        self._unconfirmed = False
        self.page.goto(url)
        self.page.wait_for_function("() => globalThis.SillyTavern?.getContext")
        self._run("await new Promise(ready => app.eventSource.on(app.eventTypes.APP_READY, ready))")
        for card in story.CARDS:
            self.page.evaluate(_POST, ["/api/characters/create", card])
        members = [f"{card['ch_name']}.png" for card in story.CARDS]
        in_list_order = 1
        group = {"name": story.GROUP, "members": members, "activation_strategy": in_list_order}
        self.page.evaluate(_POST, ["/api/groups/create", group])

    def connect(self, setup, address, key):
        """By the steps that Proofbar shows for SillyTavern."""
        page = self.page
        page.locator("#API-status-top").click()
        page.locator("#main_api").select_option(label="Chat Completion")
        (self._connect_claude if setup.source == "claude" else self._connect_custom)(setup, address, key)
        page.locator("#custom_prompt_post_processing").select_option(setup.post_processing)
        page.locator("#API-status-top").click()
        preset = {
            "names_behavior": _NAMES[setup.names],
            "use_sysprompt": setup.system_prompt,
            "assistant_prefill": setup.prefill,
            "continue_prefill": bool(setup.prefill),
        }
        self._run("Object.assign(app.chatCompletionSettings, value)", preset)

    def _connect_custom(self, setup, address, key):
        page = self.page
        page.locator("#chat_completion_source").select_option(label="Custom (OpenAI-compatible)")
        page.locator("#custom_api_url_text").fill(address)
        page.locator("#api_key_custom").fill(key)
        with page.expect_response("**/chat-completions/status"):
            page.locator("#api_button_openai").click()
        page.locator("#model_custom_select").select_option(setup.model)

    def _connect_claude(self, setup, address, key):
        page = self.page
        page.locator("#chat_completion_source").select_option(label="Claude")
        if page.locator("#openai_reverse_proxy").is_hidden():
            page.get_by_text("Reverse Proxy", exact=True).click()
        page.locator("#openai_reverse_proxy").fill(address)
        page.locator("#openai_proxy_access_key").fill(key)
        page.locator("#api_button_openai").click()
        page.locator("#model_claude_select").select_option(setup.model)
        self._unconfirmed = True

    def start_chat(self, name):
        self._command(f"/go {name}")
        self._command("/newchat")
        self._command(f"/note {story.AUTHORS_NOTE}")

    def say(self, text):
        self.page.locator("#send_textarea").fill(text)
        return self._generate(self.page.locator("#send_but").click)

    def swipe(self):
        return self._generate(self.page.locator(".last_mes .swipe_right").click)

    def swipe_back(self):
        self.page.locator(".last_mes .swipe_left").click()
        self.page.wait_for_function(
            f"() => SillyTavern.getContext().chat.at(-1).swipe_id === 0 && ({_IDLE})()"
        )

    def edit(self, old, new):
        message = self.page.locator("#chat .mes", has_text=old)
        message = self.page.locator(f"#chat .mes[mesid='{message.get_attribute('mesid')}']")
        message.locator(".mes_edit").click()
        box = message.locator(".edit_textarea")
        box.fill(box.input_value().replace(old, new))
        message.locator(".mes_edit_done").click()
        expect(message.locator(".mes_text")).to_contain_text(new, timeout=_PATIENCE)

    def regenerate(self):
        return self._generate(lambda: self._option("regenerate"))

    def carry_on(self):
        return self._generate(lambda: self._option("continue"))

    def impersonate(self):
        self._generate(lambda: self._option("impersonate"))
        return self.page.locator("#send_textarea").input_value()

    def summarize(self):
        self._generate(lambda: self._command("/summarize"))
        return self.page.locator("#memory_contents").input_value()

    def trigger(self, name):
        return self._generate(lambda: self._command(f"/trigger await=true {name}"))

    def forget_before(self, text):
        """As a full context does."""
        first_kept = self._run("return app.chat.findIndex(message => message.mes.includes(value))", text)
        self._command(f"/hide 0-{first_kept - 1}")

    def _option(self, name):
        self.page.locator("#options_button").click()
        self.page.locator(f"#option_{name}").click()

    def _generate(self, press):
        """The last message of the chat, once the answer is in."""
        with self.page.expect_request_finished(lambda request: request.url.endswith("/generate")):
            press()
            if self._unconfirmed:
                self.page.locator("dialog", has_text="Connecting To Proxy").get_by_text(
                    "Yes", exact=True
                ).click()
                self._unconfirmed = False
        self.page.wait_for_function(_IDLE)
        return self._run("return app.chat.at(-1).mes")

    def _command(self, text):
        self._run("await app.executeSlashCommandsWithOptions(value)", text)

    def _run(self, code, value=None):
        return self.page.evaluate(f"async value => {{ const app = SillyTavern.getContext(); {code} }}", value)
