"""The command line: options in, a library call, the result out."""

import io
import sys
from importlib import import_module
from typing import Any

import click
from colorama import just_fix_windows_console

from ..errors import NpcsmithError, OptionError

# In the order of a designer's work. Each is a click command in a module of the same name.
TASKS = {
    "Start": ("demo", "recorder", "audit", "learn", "new"),
    "Understand a brain": ("show", "explain", "report", "predict"),
    "Change it": ("edit", "refit", "tune", "simplify", "teach", "import", "plan"),
    "Test it": ("check", "diff", "play", "compare"),
    "Put it in a game": ("export",),
}
COMMANDS = tuple(name for names in TASKS.values() for name in names)


def _load(name: str) -> click.Command:
    module = name + "_" * (name == "import")
    command: click.Command = getattr(import_module(f".{module}", __name__), module)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        room = formatter.width - width - 6
        for task, names in TASKS.items():
            with formatter.section(task):
                formatter.write_dl(
                    [(name.ljust(width), _load(name).get_short_help_str(room)) for name in names]
                )

    def main(self, *args: Any, **options: Any) -> Any:
        just_fix_windows_console()  # a classic console would print the codes for colours
        # On Windows click would turn a column glob such as "p1*" into the names of files.
        return super().main(*args, **{**options, "windows_expand_args": False})

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            # Redirected output on Windows would otherwise fail on names outside its code page.
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(ctx)
        except NpcsmithError as error:
            failure = click.ClickException(str(error))
            failure.exit_code = 2 if isinstance(error, OptionError) else 1  # type: ignore[misc]
            raise failure from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="npcsmith")
def main() -> None:
    """Learn readable NPC logic from gameplay logs, and export it as code for your game.

    Start with `npcsmith demo`.
    """
