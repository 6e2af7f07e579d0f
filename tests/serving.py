"""A real server on a free loopback port, in a thread of this process."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

from samesense.server.app import create_app
from samesense.server.listening import Address, server_for, url_of


@contextmanager
def running(models, **options):
    server = server_for(create_app(models, **{"hosts": {"localhost"}, **options}))
    with Address("127.0.0.1", 0).listen() as listener:
        place = SimpleNamespace(url=url_of(listener), port=listener.getsockname()[1])
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield place
        finally:
            server.should_exit = True
            thread.join(60)
