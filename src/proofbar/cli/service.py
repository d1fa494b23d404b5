"""`proofbar service`."""

import getpass
import os
import shutil
import subprocess
import sys
from pathlib import Path

import click

from proofbar.app.listening import SHUTDOWN_SECONDS
from proofbar.cli.output import failure, language, say
from proofbar.cli.serving.greeting import warn_if_exposed
from proofbar.service.runtime import home
from proofbar.service.runtime.settings import Settings, load_settings

UNIT = "proofbar.service"
_KEPT = ("PROOF_", "INNER_VOICE_", "PARTNER_NAME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_FOR_CLIENTS = ("PROOF_URL", "PROOF_KEY")


@click.group("service")
def command() -> None:
    """Keep Proofbar running under systemd, also after a reboot.

    \b
    Example:
      proofbar service install
    """


@command.command()
@click.option("--public-url", help="The address that people and apps use.")
@click.option("--print", "only_print", is_flag=True, help="Print the unit, and change nothing.")
def install(public_url: str | None, only_print: bool) -> None:
    """Install and start the service, as the present user and with the present PROOF_* settings.

    Run it again after an upgrade, or to change a setting. Earlier settings stay.

    \b
    Example:
      proofbar service install --public-url https://bar.example.com
    """
    settings = load_settings(public_url=public_url)
    if only_print:
        click.echo(unit_text(settings.home), nl=False)
        return
    _need_systemd()
    home.make_private(settings.home)
    home.write(settings.home, home.SERVICE_SETTINGS, environment_text(settings))
    _unit_path().parent.mkdir(parents=True, exist_ok=True)
    _unit_path().write_text(unit_text(settings.home), encoding="utf-8")
    for action in (["daemon-reload"], ["enable", UNIT], ["restart", UNIT]):
        _systemctl(*action)
    say(
        "Proofbar now starts with the machine. Check it with `proofbar doctor`; "
        "sign in with `proofbar owner link`.",
        "Proofbar 已设为开机启动。用 `proofbar doctor` 检查，用 `proofbar owner link` 登录。",
    )
    if not _is_root():
        _outlive_logout()
    warn_if_exposed(settings)


@command.command()
def remove() -> None:
    """Stop the service and remove it. Your data stays.

    \b
    Example:
      proofbar service remove
    """
    _need_systemd()
    _systemctl("disable", "--now", UNIT)
    _unit_path().unlink(missing_ok=True)
    _systemctl("daemon-reload")
    say("The service is removed. Your data is where it was.", "服务已移除，数据还在原处。")


def unit_text(folder: Path) -> str:
    def literal(path: object) -> str:
        return str(path).replace("%", "%%")

    python = _quoted(literal(sys.executable)).replace("$", "$$")
    return f"""[Unit]
Description=Proofbar
Wants=network-online.target
After=network-online.target

[Service]
ExecStart={python} -m proofbar serve
EnvironmentFile={literal(folder / home.SERVICE_SETTINGS)}
Restart=always
RestartSec=3
TimeoutStopSec={SHUTDOWN_SECONDS + 10}
LimitNOFILE=65536
UMask=0077
NoNewPrivileges=yes

[Install]
WantedBy={"multi-user" if _is_root() else "default"}.target
"""


def environment_text(settings: Settings) -> str:
    """Secrets go in a private file, since anyone on the machine can read a unit."""
    values = {
        name: value
        for name, value in os.environ.items()
        if name.upper().startswith(_KEPT) and name not in _FOR_CLIENTS
    }
    values |= {"PROOF_HOME": str(settings.home), "PROOF_LANGUAGE": language()}
    if settings.public_url:
        values["PROOF_PUBLIC_URL"] = settings.public_url
    earlier = (home.read(settings.home, home.SERVICE_SETTINGS) or "").splitlines()
    kept = [line for line in earlier if line.partition("=")[0] not in values]
    return "\n".join([*kept, *(f"{name}={_quoted(value)}" for name, value in values.items())])


def _quoted(text: str) -> str:
    return '"' + text.strip().replace("\\", "\\\\").replace('"', '\\"') + '"'


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0


def _unit_path() -> Path:
    return Path("/etc/systemd/system" if _is_root() else "~/.config/systemd/user").expanduser() / UNIT


def _outlive_logout() -> None:
    user = getpass.getuser()
    if Path("/var/lib/systemd/linger", user).exists():
        return
    try:
        _run("loginctl", "enable-linger")
    except click.ClickException:
        say(
            f"One step is left, or it will stop when you log out: sudo loginctl enable-linger {user}",
            f"还差一步，否则你一退出登录它就会停：sudo loginctl enable-linger {user}",
            err=True,
        )


def _need_systemd() -> None:
    if not (shutil.which("systemctl") and Path("/run/systemd/system").is_dir()):
        raise failure(
            "This machine does not run systemd. For other ways to keep Proofbar running, see docs/setup.md.",
            "这台机器没有运行 systemd。其他长期运行的办法见 docs/setup.zh.md。",
        )


def _systemctl(*arguments: str) -> None:
    _run("systemctl", *([] if _is_root() else ["--user"]), *arguments)


def _run(*arguments: str) -> None:
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if done.returncode:
        raise click.ClickException(f"{' '.join(arguments)}: {done.stderr.strip()}")
