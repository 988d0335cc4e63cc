import os

import pytest


@pytest.fixture(scope="session")
def without_torch(tmp_path_factory):
    """A PYTHONPATH that hides torch, as a server has none. thinc would import it in each worker."""
    folder = tmp_path_factory.mktemp("hidden")
    (folder / "torch.py").write_text("raise ImportError")
    return os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
