"""SillyTavern's server on loopback, in a throw-away folder, with all that reaches out switched off."""

import contextlib
import json

from tests.support import components
from tests.support.bar import free_port
from tests.support.components import listening
from tests.support.tavern import story

_CONFIG = {
    "listen": False,
    "browserLaunch": {"enabled": False},
    "whitelistDockerHosts": False,
    "extensions": {"autoUpdate": False, "models": {"autoDownload": False}},
    "enableDownloadableTokenizers": False,
    "enableServerPluginsAutoUpdate": False,
    "logging": {"enableAccessLog": False, "minLogLevel": 2},
}
_UNUSED_EXTENSIONS = "assets caption expressions gallery quick-reply stable-diffusion translate tts vectors"


@contextlib.contextmanager
def serving(home):
    """Its URL."""
    program = components.installed("sillytavern") / "node_modules" / "sillytavern"
    user, port = home / "data" / "default-user", free_port()
    _write(home / "config.yaml", _CONFIG)
    _write(user / "settings.json", _settings(program))
    _write(user / "worlds" / f"{story.WORLD}.json", story.LOREBOOK)
    command = ["node", program / "server.js", "--port", port]
    command += ["--configPath", home / "config.yaml", "--dataRoot", home / "data"]
    with listening(command, port, home / "log", components.clean_environment(home)):
        yield f"http://127.0.0.1:{port}"


def _settings(program):
    """Its own defaults, but for the first API, which is a public service that it would call at once."""
    settings = json.loads((program / "default" / "content" / "settings.json").read_text("utf-8"))
    settings |= {"firstRun": False, "username": story.HUMAN, "main_api": "textgenerationwebui"}
    settings["power_user"] |= {"auto_connect": False, "reduced_motion": True, "fast_ui_mode": True}
    extensions = settings["extension_settings"]
    extensions |= {"disabledExtensions": _UNUSED_EXTENSIONS.split(), "notifyUpdates": False}
    extensions["memory"] |= {"source": "main", "promptInterval": 0}
    return settings


def _write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), "utf-8")
