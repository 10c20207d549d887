"""Usage: python -m libsparse SCRIPT [ARGUMENTS], or python -m libsparse -m MODULE [ARGUMENTS]

Runs Python with the drop-in, which its child processes get too."""

import os
import sys

from . import Error, _drop_in


def main(arguments: list[str]) -> None:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        sys.exit(0 if arguments else 2)
    drop_in = str(_drop_in.path())
    if " " in drop_in or ":" in drop_in:
        raise Error(f"LD_PRELOAD cannot hold {drop_in!r}, which has a space or a colon: use libsparse.enable()")
    os.environ["LD_PRELOAD"] = f"{drop_in} {os.environ.get('LD_PRELOAD', '')}".strip()
    os.execv(sys.executable, [sys.executable, *arguments])


try:
    main(sys.argv[1:])
except Error as error:
    sys.exit(f"libsparse: {error}")
