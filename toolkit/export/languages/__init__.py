"""A printer for each language."""

from ..statements import Language
from .cpp import Cpp
from .csharp import CSharp
from .gdscript import GDScript
from .lua import Lua
from .python import Python
from .typescript import TypeScript

LANGUAGES: dict[str, type[Language]] = {
    each.language: each for each in (Python, CSharp, Lua, GDScript, TypeScript, Cpp)
}
