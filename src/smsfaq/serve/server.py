"""Run the service."""

import gc
import logging
import socket

import uvicorn
from threadpoolctl import threadpool_limits

from smsfaq.errors import InputError
from smsfaq.index import Index
from smsfaq.line.settings import LineSettings
from smsfaq.serve.app import create_app
from smsfaq.serve.settings import API_KEY_VARIABLE, ServerSettings

# Set by hand.
_SHORTEST_GOOD_SECRET = 16
_SECONDS_TO_FINISH = 10
# Longer than proxies keep an idle connection, so that they never write to a closed one.
_SECONDS_IDLE = 130

_log = logging.getLogger(__name__)


def run(index: Index, settings: ServerSettings, line_settings: LineSettings) -> None:
    """Serve until interrupted."""
    app = create_app(index, settings, line_settings)
    _warn_about_secrets(settings)
    index.ask("warm up")
    gc.freeze()  # keeps the garbage collector from scanning the index while requests wait
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # it would show queries; the guard writes one that does not
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_SECONDS_IDLE,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    # Requests already use every core, so threads within numpy would only get in their way.
    with _listen(settings.host, settings.port) as listener, threadpool_limits(1, "blas"):
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        _log.info("Serving on http://%s:%d", host, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Change --host or --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warn_about_secrets(settings: ServerSettings) -> None:
    if settings.gateways and not settings.api_key:
        _log.warning("Only the gateways are open. Set %s to use the rest.", API_KEY_VARIABLE)
    secrets = {gateway.secret_variable: gateway.secret for gateway in settings.gateways}
    for name, secret in {API_KEY_VARIABLE: settings.api_key, **secrets}.items():
        if 0 < len(secret) < _SHORTEST_GOOD_SECRET:
            _log.warning("%s is short enough to guess. Use `openssl rand -hex 24`.", name)
