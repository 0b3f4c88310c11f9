"""A printer for each language."""

from ..statements import Language
from .csharp import CSharp
from .lua import Lua
from .python import Python

LANGUAGES: dict[str, type[Language]] = {each.language: each for each in (Python, CSharp, Lua)}
