"""A quicker nbval, which `python run.py test` loads."""

import gc
import sys
from contextlib import ExitStack
from functools import partial

gc.set_threshold(20_000)  # by default, a tenth of the time goes on searching the SDK's classes for garbage
sys.modules["rfc3987_syntax"] = None  # optional to jsonschema, which nbval imports, and two seconds to load

import nbval.kernel  # noqa: E402

from course_lib.authoring.kernels import own_sockets  # noqa: E402

LAUNCHER = (
    "import gc, runpy, sys; gc.set_threshold(20_000); sys.modules['debugpy'] = None; "
    "runpy.run_module('ipykernel_launcher', run_name='__main__')"
)


class QuickKernels(nbval.kernel.KernelManager):
    """Without the debugger, and with a garbage collector that runs less often."""

    def format_kernel_cmd(self, extra_arguments=None):
        command = super().format_kernel_cmd(extra_arguments)
        if command[1:3] == ["-m", "ipykernel_launcher"]:
            command[1:3] = ["-c", LAUNCHER]
        return command


def pytest_configure(config):
    """nbval has no option for its kernels' sockets, and the workers start them side by side."""
    stack = ExitStack()
    config.add_cleanup(stack.close)
    nbval.kernel.KernelManager = partial(QuickKernels, **stack.enter_context(own_sockets()))
