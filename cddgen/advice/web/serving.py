"""Starts the page."""

import ipaddress
import logging
import socket
import threading
import webbrowser
from collections.abc import Mapping

from cddgen.errors import UserError
from cddgen.files.atomic import StrPath
from cddgen.files.passthrough import Table
from cddgen.profiles.optional_models import Titles, Words
from cddgen.sets.model import Model, load

HOST, PORT = "127.0.0.1", 8000
EXTRA_MODULES = ("fastapi", "starlette", "pydantic", "uvicorn", "pypdf", "docx")
log = logging.getLogger("cddgen")


def serve(
    model: Model | StrPath,
    *,
    titles: Titles = None,
    words: Words = None,
    mapping: Table | None = None,
    onet: StrPath | None = None,
    word_lists: StrPath | None = None,
    settings: Mapping[str, object] | None = None,
    encoding: str | None = None,
    host: str = HOST,
    port: int = PORT,
    browser: bool = False,
) -> None:
    """Serves the counsellor's page and its API until it is stopped. It needs the extra `serve`.

    Args:
        model: A fitted model, or its folder. The arguments up to `encoding` are `suggest`'s.
        host: The address to listen on. Others can reach any but a loopback address.
        port: The port to listen on, or 0 for any that is free.
        browser: Open the page in the user's browser.
    """
    try:
        import uvicorn

        from cddgen.advice.web.app import make_app
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in EXTRA_MODULES:
            raise
        raise UserError(
            f"The page needs the extra 'serve', and {error.name} is not installed. "
            "In cddgen's folder, run: pip install '.[serve]'"
        ) from None
    from cddgen.advice.counsellor import Counsellor
    from cddgen.advice.web.desk import Desk

    with listening(host, port) as listener:
        counsellor = Counsellor(
            model if isinstance(model, Model) else load(model),
            titles=titles,
            words=words,
            mapping=mapping,
            onet=onet,
            word_lists=word_lists,
            settings=settings,
            encoding=encoding,
        )
        app = make_app(Desk(counsellor), host)
        url = announce(listener)
        if browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        config = uvicorn.Config(
            app, log_level="error", access_log=False, server_header=False, proxy_headers=False
        )
        uvicorn.Server(config).run([listener])


def listening(host: str, port: int) -> socket.socket:
    """It is opened first, so that a port in use is reported before the model is loaded."""
    if not host or not 0 <= port < 2**16:
        raise UserError(f"Give a host, and a port from 0 to 65535, not {host!r} and {port}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise UserError(
            f"Cannot listen on {host}, port {port}: {reason}. Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def announce(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    address = ipaddress.ip_address(host)
    if not address.is_loopback:
        log.warning(
            "Whoever can reach %s can use the page. It has no password or encryption.", host
        )
    name = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}/"
    log.info("The page is at %s (Ctrl-C stops it).", url)
    return url
