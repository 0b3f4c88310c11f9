import sys
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click

from .options import brain_argument, optional_logs
from .places import orderly_endings, place_of
from .terminal import warn_of_each


@click.command()
@brain_argument
@optional_logs
@click.option("--live", is_flag=True, help="Watch a linked game that you start in this folder.")
@click.option("--run", metavar="COMMAND", help="Start a linked game, and watch it.")
@click.option(
    "--fast-run",
    metavar="COMMAND",
    help="The game at full speed, for Play and Tune.  [default: as --run]",
)
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=0, help="[default: any free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def edit(
    brain_path: Path,
    logs: tuple[Path, ...],
    live: bool,
    run: str | None,
    fast_run: str | None,
    port: int,
    no_browser: bool,
) -> None:
    """Shape a brain in your browser, and see at once what changes."""
    from ..editor.outcomes import Outcomes
    from ..editor.server import Server
    from ..editor.studio import Studio

    is_live, command = live or run is not None, fast_run or run
    # A drag, and above all a game, must be answered while another thread is busy.
    sys.setswitchinterval(0.0001 if is_live else 0.001)
    with suppress(KeyboardInterrupt), orderly_endings(), ExitStack() as stack:
        server = stack.enter_context(Server(port))
        # The game of --run has a window, so only one copy of it plays at a time.
        outcomes = (
            Outcomes(place_of({"run": command}), None if fast_run else 1) if command else None
        )
        studio = stack.enter_context(closing(Studio(brain_path, logs, outcomes)))
        warn_of_each(studio.log_warnings)
        if is_live:
            studio.go_live(run)
        click.echo(f"Editing {brain_path} at {server.address}")
        click.echo("Ctrl+C stops it. Edits that you have not saved are kept for next time.")
        if is_live and run is None:
            click.echo("Now start your game in this folder, with the brain exported with --link.")
        if not no_browser:
            # Some browser commands return only when the browser is closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve(studio)
