import ast
import tomllib
from functools import cache
from graphlib import TopologicalSorter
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
    {"editor"},
    {"pipeline", "tuner"},
    {"report", "simulate", "rewrite"},
    {"analysis", "games"},
    {"learners"},
    {"fit", "export"},
    {"brain"},
    {"program"},
    {"logs", "formula"},
    {"files"},
    {"aligning", "errors", "arrays", "progress"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}


def module_of(path):
    parts = path.relative_to(ROOT / "toolkit").with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULES = {module_of(path): path for path in SOURCES}


def part_of(path):
    return path.relative_to(ROOT / "toolkit").parts[0].removesuffix(".py")


@cache
def every_node(path):
    return [*ast.walk(ast.parse(path.read_bytes()))]


def nodes(path, kind):
    return [node for node in every_node(path) if isinstance(node, kind)]


def imported_modules(path):
    """Those imported inside a function, or only for type checking, count too."""
    package = ".".join(["npcsmith", *path.relative_to(ROOT / "toolkit").parts[:-1]])
    names = [alias.name for node in nodes(path, ast.Import) for alias in node.names]
    for node in nodes(path, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        names += [f"{module}.{alias.name}" for alias in node.names]
    for top, *parts in (name.split(".") for name in names):
        if top == "npcsmith":
            homes = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
            yield next((home for home in homes if home in MODULES), "__init__")


def test_imports_point_one_way():
    links = {
        (part_of(p), part_of(MODULES[other])) for p in SOURCES for other in imported_modules(p)
    }
    assert {(a, b) for a, b in links if a != b and DEPTH[a] >= DEPTH[b]} == set()
    assert {a for a, b in links if b == "learners"} & {"games", "simulate", "report"} == set()


def test_imports_form_no_circle():
    modules = TopologicalSorter()
    for name, path in MODULES.items():
        modules.add(name, *imported_modules(path))
    modules.prepare()  # Raises CycleError, which names the circle.


@pytest.mark.parametrize(("folder", "other"), [("tests", "benchmarks"), ("benchmarks", "tests")])
def test_tests_and_benchmarks_do_not_import_each_other(folder, other):
    """Neither is a package, so one reaches the other by a module's name or by its folder's."""
    own = {path.stem for path in (ROOT / folder).iterdir()}
    theirs = {other} | ({path.stem for path in (ROOT / other).iterdir()} - own)
    for path in {*(ROOT / folder).rglob("*.py")} - {Path(__file__)}:
        imported = [alias.name for node in nodes(path, ast.Import) for alias in node.names]
        imported += [node.module for node in nodes(path, ast.ImportFrom) if not node.level]
        assert not {name.partition(".")[0] for name in imported} & theirs, path
        texts = (str(node.value) for node in nodes(path, ast.Constant))
        assert other not in {text.partition("/")[0] for text in texts}, path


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
