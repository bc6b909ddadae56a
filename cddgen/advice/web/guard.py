"""Keeps other sites away from the server, and what was typed out of its log."""

import ipaddress
import logging
import socket
import traceback
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from cddgen.advice.web.documents import LARGEST_FILE

LARGEST_JSON = 2**20
TOO_LARGE = 413
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
log = logging.getLogger("cddgen")


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


def is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


class Guard:
    """`host` is what the server listens on."""

    def __init__(self, host: str) -> None:
        self.names = {"localhost", host.lower()}
        if is_address(host) and ipaddress.ip_address(host).is_unspecified:
            self.names.add(socket.gethostname().lower())

    def is_foreign(self, request: Request) -> bool:
        """Another site can point a name of its own at this server, but not a bare address."""
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self.names and not is_address(name):
            return True
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return True
        is_link_to_page = request.method == "GET" and request.scope["path"] == "/"
        site = request.headers.get("sec-fetch-site", "none")
        return site not in ("none", "same-origin") and not is_link_to_page

    async def __call__(
        self, request: Request, answer: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response: Response
        try:
            is_foreign = self.is_foreign(request)
            response = (
                refusal(403, "Other sites are refused.") if is_foreign else await answer(request)
            )
        except Exception as error:
            # The error's own message may quote the person.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("A request failed with %s:\n%s", type(error).__name__, frames)
            response = refusal(500, "The server failed. Its terminal says where.")
        if response.status_code == TOO_LARGE:  # Starlette's own answer is not JSON.
            limit = f"{LARGEST_FILE >> 20} MB for a file, and {LARGEST_JSON >> 20} MB otherwise"
            response = refusal(TOO_LARGE, f"This is too large. The limit is {limit}.")
        response.headers.update(HEADERS)
        return response
