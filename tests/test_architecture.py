import ast
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

import npcsmith

ROOT = Path(__file__).parent.parent
SOURCES = sorted((ROOT / "toolkit").rglob("*.py"))

# A part may import only from the layers after its own.
LAYERS = [
    {"__main__", "__init__"},
    {"commands"},
    {"learning"},
    {"report", "simulate", "editing"},
    {"analysis", "games"},
    {"learners"},
    {"fit", "export"},
    {"brain"},
    {"program"},
    {"logs", "formula"},
    {"files"},
    {"errors", "arrays"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def part_of(path):
    return path.relative_to(ROOT / "toolkit").parts[0].removesuffix(".py")


def nodes(path, kind):
    return [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, kind)]


def imported_parts(path):
    package = ".".join(["npcsmith", *path.relative_to(ROOT / "toolkit").parts[:-1]])
    for node in nodes(path, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package).split(".")
        if module[0] == "npcsmith":
            yield from module[1:2] or (alias.name for alias in node.names)


def test_imports_point_one_way():
    links = {(part_of(path), other) for path in SOURCES for other in imported_parts(path)}
    assert {(a, b) for a, b in links if a != b and DEPTH[a] >= DEPTH[b]} == set()
    assert {a for a, b in links if b == "learners"} & {"games", "simulate", "report"} == set()


def test_only_commands_print():
    def prints(path):
        calls = {ast.unparse(node.func) for node in nodes(path, ast.Call)}
        return calls & {"print", "click.echo", "click.secho"}

    talkers = {part_of(p) for p in SOURCES if p.name != "__main__.py" and prints(p)}
    assert talkers == {"commands"}


def test_nothing_is_evaluated_as_code():
    calls = {ast.unparse(n.func) for path in SOURCES for n in nodes(path, ast.Call)}
    assert not calls & {"eval", "exec", "sympy.sympify", "sympy.parse_expr", "pickle.loads"}


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT / "toolkit") for path in SOURCES}
    assert {".".join(["npcsmith", *folder.parts]) for folder in folders} <= {*listed}


@pytest.mark.parametrize("name", npcsmith.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert callable(getattr(npcsmith, name))
    assert f"`{name}" in (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
