import pytest
from playwright.sync_api import sync_playwright

from tests.support.bar import Bar
from tests.support.browser import launch_options


@pytest.mark.browser
@pytest.mark.parametrize("sub_path", ["", "/night/bar"])
def test_chromium_would_install_the_bar_as_an_app(home, tmp_path, sub_path):
    bar = Bar(home)
    bar.settings["public_url"] = url = bar.url + sub_path
    with bar, sync_playwright() as playwright:
        # A private window installs nothing.
        profile = playwright.chromium.launch_persistent_context(tmp_path / "profile", **launch_options())
        page = profile.new_page()
        page.goto(f"{url}/")
        tools = profile.new_cdp_session(page)
        assert tools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
        manifest = tools.send("Page.getAppManifest")["manifest"]
        assert (manifest["startUrl"], manifest["scope"]) == (f"{url}/", f"{url}/")
        assert "standalone" in manifest["display"].lower()
        profile.close()
