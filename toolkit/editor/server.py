"""The page and its requests, for this machine's own browser alone."""

import logging
import math
import os
import secrets
import socket
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, Self

import numpy as np
import waitress
from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from ..brain.text.source import BrainError, TomlError
from ..errors import NpcsmithError
from ..formula.parser import FormulaError
from .drafts import ClashError
from .studio import REQUESTS, StaleError, Studio

_HOST = "127.0.0.1"
# Windows takes these from its registry, where they are often wrong.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    # The diagrams are the report's, which style themselves.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server:
    """It listens from the start, so that a port in use is told before any log is read."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((_HOST, port))
        except OSError as error:
            raise NpcsmithError(
                f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Stop the program "
                "that has it, or leave out --port to take any free one."
            ) from None
        self.port, self.token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{_HOST}:{self.port}/{self.token}/"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._socket.close()

    def serve(self, studio: Studio) -> None:
        """Until Ctrl+C."""
        logging.getLogger("waitress").setLevel(logging.ERROR)
        app = application(studio, self.port, self.token)
        waitress.serve(app, sockets=[self._socket], threads=8, max_request_body_size=2**26)
        # Another editor of the same brain may have cleared this one's unsaved work away.
        studio.status()


def application(studio: Studio, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    pages = {each.name: each for each in (files("npcsmith.templates") / "editor").iterdir()}
    # A browser leaves out the usual port.
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")}

    @app.before_request
    def guard() -> None:
        host, given = request.headers.get("Host"), f"{request.path}/".split("/")[1]
        is_own = request.headers.get("Origin") in (None, f"http://{host}")
        if not (
            host in hosts and is_own and secrets.compare_digest(given.encode(), token.encode())
        ):
            abort(403, "Open the address that `npcsmith edit` printed. It is new at each start.")

    @app.get(f"/{token}/")
    @app.get(f"/{token}/<name>")
    def page(name: str = "index.html") -> Response:
        kind = _TYPES.get(name.rpartition(".")[2])
        if name not in pages or kind is None:
            abort(404)
        return Response(pages[name].read_bytes(), mimetype=kind)

    @app.post(f"/{token}/api/<name>")
    def answer(name: str) -> Response:
        arguments = request.get_json()
        if name not in REQUESTS or not isinstance(arguments, dict):
            abort(404)
        return jsonify(_plain(getattr(studio, name)(**arguments)))

    @app.errorhandler(NpcsmithError)
    def refuse(error: NpcsmithError) -> tuple[Response, int]:
        is_clash = isinstance(error, ClashError)
        status = 409 if isinstance(error, StaleError) else 422
        return jsonify(error=str(error), problems=_problems(error), isClash=is_clash), status

    @app.errorhandler(HTTPException)
    def fail(error: HTTPException) -> Response:
        fault = "That went wrong inside npcsmith, and nothing was changed. The terminal says more."
        words = fault if error.code == 500 else error.description
        return Response(words, error.code, mimetype="text/plain")

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _problems(error: NpcsmithError) -> list[dict[str, Any]]:
    """`excerpt` is the text that is at fault."""
    if isinstance(error, FormulaError):
        return [{"key": (), "message": str(error), "span": error.span, "line": 1, "excerpt": ""}]
    if isinstance(error, TomlError):
        place = {"line": error.line, "excerpt": error.written.strip()}
        return [{"key": (), "message": error.cause, "span": None, **place}]
    if not isinstance(error, BrainError):
        return []
    source = error.source
    return [
        vars(each)
        | {"line": source.line_of(each), "excerpt": source.text[slice(*source.locate(each))]}
        for each in error.problems[:20]
    ]


def _plain(value: Any) -> Any:
    """JSON has no arrays of numpy's, and no NaN."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "bif":
        return np.ma.masked_invalid(value).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value
