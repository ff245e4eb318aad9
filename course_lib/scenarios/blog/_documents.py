"""The texts of the blog's world, with its names filled in. What ssh and Python print is English in any language."""

from dataclasses import asdict
from string import Template

from ...language import current_language
from . import _documents_en as documents_en
from . import _documents_ru as documents_ru
from ._names import DOMAIN, USER, Names

_TRACEBACK = """\
Traceback (most recent call last):
  File "/usr/local/bin/secrets", line 8, in <module>
    sys.exit(main())
             ^^^^^^
  File "/usr/local/lib/python3.12/site-packages/click/core.py", line 1157, in __call__
    return self.main(*args, **kwargs)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "/usr/local/lib/python3.12/site-packages/click/core.py", line 1078, in main
    rv = self.invoke(ctx)
         ^^^^^^^^^^^^^^^^
  File "/usr/local/lib/python3.12/site-packages/click/core.py", line 1688, in invoke
    return _process_result(sub_ctx.command.invoke(sub_ctx))
                           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "/usr/local/lib/python3.12/site-packages/click/core.py", line 1434, in invoke
    return ctx.invoke(self.callback, **ctx.params)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "/usr/local/lib/python3.12/site-packages/click/core.py", line 783, in invoke
    return __callback(*args, **kwargs)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "/usr/local/lib/python3.12/site-packages/secret_store/cli.py", line 64, in get
    click.echo(session.vault().read(name))
               ^^^^^^^^^^^^^^^^^^^^^^^^^^
  File "/usr/local/lib/python3.12/site-packages/secret_store/vault.py", line 112, in read
    entry = self._entries[name]
            ~~~~~~~~~~~~~^^^^^^
KeyError: $name
"""
_SSH_CLOSED = """\
OpenSSH_9.6p1, OpenSSL 3.0.13
debug1: Connecting to $domain [$edge] port 22.
debug1: Connection established.
debug1: identity file $key_file type 0
debug1: Local version string SSH-2.0-OpenSSH_9.6p1
debug1: kex_exchange_identification: banner line 0: HTTP/1.1 400 Bad Request
debug1: kex_exchange_identification: banner line 1: Server: tunnel-edge
"""
_SSH_OPEN = """\
OpenSSH_9.6p1, OpenSSL 3.0.13
debug1: Connecting to $address [$address] port 22.
debug1: Connection established.
debug1: identity file $key_file type 0
debug1: Local version string SSH-2.0-OpenSSH_9.6p1
debug1: Remote protocol version 2.0, remote software version OpenSSH_9.6p1
debug1: Authenticating to $address:22 as '$user'
debug1: kex: algorithm: curve25519-sha256
debug1: Host '$address' is known and matches the ED25519 host key.
debug1: Authentications that can continue: publickey
debug1: Offering public key: $key_file RSA explicit
debug1: Server accepts key: $key_file RSA explicit
Authenticated to $address ([$address]:22) using "publickey".
"""
_SHARED = {"traceback": _TRACEBACK, "ssh_closed": _SSH_CLOSED, "ssh_open": _SSH_OPEN}
_TEXTS = {"en": _SHARED | documents_en.TEXTS, "ru": _SHARED | documents_ru.TEXTS}


def document(title: str, names: Names, **more: str) -> str:
    return Template(_TEXTS[current_language()][title]).substitute(asdict(names), domain=DOMAIN, user=USER, **more)
