"""Settings for kernels that start side by side."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory


@contextmanager
def own_sockets() -> Iterator[dict[str, str]]:
    """Options for a KernelManager: socket files in a folder of their own, except on Windows, which stays on TCP.

    A manager picks free TCP ports some time before its kernel binds them, so two processes can pick the same one.
    """
    with TemporaryDirectory() as folder:
        yield {} if os.name == "nt" else {"transport": "ipc", "ip": os.path.join(folder, "kernel")}
