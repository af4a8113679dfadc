"""Spare a process the seconds that jsonschema's optional, unused checker of IRIs takes to load."""

import sys

_SLOW_MODULE = "rfc3987_syntax"
IN_A_KERNEL = f"__import__('sys').modules['{_SLOW_MODULE}'] = None"


def skip_slow_import() -> None:
    sys.modules.setdefault(_SLOW_MODULE, None)  # type: ignore[arg-type]
