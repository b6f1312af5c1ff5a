"""The first Python that a page runs. It makes the libraries importable."""

import gc
import sys
import zipfile
from pathlib import Path

_LIBRARY = "/page/library"
_UNUSED = ("/tests/", "/f2py/", "/random/", "/testing/", "/distutils/")

gc.disable()  # Importing makes no garbage. The host enables the collector once it has started.
sys.path.insert(0, _LIBRARY)
# Installing the whole of numpy would take a second longer.
with zipfile.ZipFile("/numpy.whl") as wheel:
    code = (name for name in wheel.namelist() if name.endswith((".py", ".so")))
    wheel.extractall(_LIBRARY, [name for name in code if not any(map(name.__contains__, _UNUSED))])
Path("/numpy.whl").unlink()
