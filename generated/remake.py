"""Learns each example from its bundled log and exports it: python generated/remake.py"""

import warnings
from pathlib import Path
from typing import Any

import npcsmith
from npcsmith.export import CODE, SUFFIXES

FOLDER = Path(__file__).parent


# Each example's log, and its options for `npcsmith.learn`.
EXAMPLES: dict[str, tuple[str, dict[str, Any]]] = {
    "fighter": ("arena_veteran", {"action": "action"}),
    "classic": (
        "arena_aggressive",
        {
            "action": "action",
            "model": "icn-classic",
            "features": {"distance": "abs(my_x - opp_x)"},
            "ignore": ["*_x", "*_hp"],
        },
    ),
    "pet": ("pet", {"action": ["body", "face", "tail"], "model": "dn"}),
    "rabbit": (
        "garden_rabbit",
        {"action": "action", "model": "modular", "reward": "reward", "memory": 2},
    ),
}


def log_path(name: str) -> Path:
    return FOLDER.parent / "datasets" / f"{EXAMPLES[name][0]}.csv"


def brain_path(name: str) -> Path:
    return FOLDER / name / f"{name}.toml"


def learned(name: str) -> npcsmith.Brain:
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return npcsmith.learn(log_path(name), name=name, episode="episode", **EXAMPLES[name][1])


def exports(name: str) -> dict[Path, str]:
    brain = npcsmith.load(brain_path(name))
    texts = {to: npcsmith.export(brain, to, teachable=brain.kind != "scores") for to in CODE}
    if brain.kind == "table":
        texts |= {to: npcsmith.export(brain, to) for to in ("csv", "dot")}
    return {brain_path(name).with_suffix(SUFFIXES[to]): text for to, text in texts.items()}


if __name__ == "__main__":
    for example in EXAMPLES:
        npcsmith.save(learned(example), brain_path(example), force=True)
        for path, text in exports(example).items():
            path.write_bytes(text.encode())
