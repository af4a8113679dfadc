import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="module", autouse=True)
def collect_garbage():
    """Or a kernel's sockets are reported later, in a test for which warnings are errors."""
    yield
    gc.collect()


@pytest.fixture(scope="session")
def reference_data() -> Path:
    """The folder of outside data sets with published results."""
    folder = os.environ.get("SLM_REFERENCE_DATA")
    if not folder:
        pytest.skip("SLM_REFERENCE_DATA is not set")
    return Path(folder)
