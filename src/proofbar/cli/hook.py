"""`proofbar hook`, for its --help. A real call is served before click loads."""

import click

from proofbar.hosts import hook


@click.command("hook")
@click.argument("host", type=click.Choice(hook.HOSTS))
def command(host: str) -> None:
    """Serve a host's prompt hook: read its event from stdin, and print the note if there is a new one.

    `proofbar connect` installs it. When Proofbar is down it prints nothing and still succeeds.

    \b
    Example:
      echo '{"session_id": "s", "prompt": "so tired"}' | proofbar hook claude-code
    """
    hook.main([host])
