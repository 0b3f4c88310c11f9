import sys


def start() -> None:
    """Click answers Ctrl+C once it runs. This does so while it loads."""
    try:
        from .commands import main

        main(prog_name="npcsmith")
    except KeyboardInterrupt:
        sys.exit("Aborted!")


if __name__ == "__main__":
    start()
