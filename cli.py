"""Runs npcsmith from a checkout: python cli.py --help"""

import sys

try:
    from npcsmith.commands import main
except ModuleNotFoundError:
    sys.exit("npcsmith is not installed. In this folder, run: python -m pip install -e .")

if __name__ == "__main__":
    main(prog_name="npcsmith")
