"""The table of commands. Each is imported only when it runs."""

import difflib
import importlib
from typing import Any

import click

from proofbar.cli.output import language, pick, say, survive_any_encoding
from proofbar.refusal import Refusal
from proofbar.service.runtime.program import as_typed, program

COMMANDS = {
    "serve": ("Start the web bar, the gateway and the MCP server.", "启动网页酒吧、网关和 MCP 服务。"),
    "pour": (
        "Pour a drink: print its link, or hand it to a companion.",
        "倒一杯酒：生成链接，或直接递给伙伴。",
    ),
    "status": ("Show how a companion is doing.", "看看伙伴现在怎么样。"),
    "history": ("List what a companion has drunk.", "列出伙伴喝过什么。"),
    "reset": ("Sober a companion up at once.", "让伙伴立刻醒酒。"),
    "agent": ("Add, list, change and remove companions.", "添加、查看、修改和删除伙伴。"),
    "owner": ("Get a sign-in link, or replace the owner's key.", "获取登录链接，或更换主人密钥。"),
    "connect": ("Connect a chat app or an agent host.", "连接聊天应用或 Claude Code 这类工具。"),
    "doctor": ("Find what is wrong, and say how to mend it.", "查出哪里有问题，并给出解决办法。"),
    "person": ("See, read and erase what is known of a person.", "查看、读入或清除对某个人的感知。"),
    "simulate": ("Try an evening offline.", "离线模拟一个晚上。"),
    "pack": ("Start or check a content pack.", "新建或检查内容包。"),
    "backup": ("Write all stored data to a file.", "把全部数据备份成一个文件。"),
    "restore": ("Fill an empty store from a backup.", "从备份恢复数据。"),
    "service": ("Keep Proofbar running under systemd.", "用 systemd 让 Proofbar 常驻运行。"),
    "mcp": ("Serve MCP over stdio.", "通过 stdio 提供 MCP 服务。"),
    "hook": ("Serve a host's prompt hook.", "供 Claude Code 这类工具的 hook 调用。"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"proofbar.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # click's own suggestions come from commands already imported, and here none is.
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            for nearest in difflib.get_close_matches(args[0].lower(), COMMANDS, n=1):
                ctx.fail(
                    pick(
                        f"There is no command “{args[0]}”. Did you mean “{nearest}”?",
                        f"没有“{args[0]}”这个命令。是想用“{nearest}”吗？",
                    )
                )
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(pick("Commands", "命令")):
            formatter.write_dl([(name, pick(*job)) for name, job in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            message = refusal.message(language())
        except click.UsageError:
            raise
        except click.ClickException as error:
            message = error.format_message()
        say(f"Error: {message}", f"出错了：{message}", err=True)
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proofbar")
def proofbar() -> None:
    """A body, a voice and a sense of its person for your AI companion.

    For adults. Nothing here is drinking advice.

    \b
    Example:
      proofbar serve
      proofbar pour negroni
    """


class _Help(click.HelpFormatter):
    def write_text(self, text: str) -> None:
        super().write_text(as_typed(text))


def run() -> None:
    """Start from a terminal, whose help and hints spell commands as its user must type them."""
    survive_any_encoding()
    click.Context.formatter_class = _Help
    proofbar(prog_name=program(), complete_var="_PROOFBAR_COMPLETE")
