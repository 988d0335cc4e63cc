"""The docs' examples that need a framework."""

import pytest

from tests.test_docs import BLOCK, ROOT


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", ["ragas", "deepeval"])
def test_the_example_runs(name, request):
    pytest.importorskip(name)
    blocks = BLOCK.findall((ROOT / "docs/integrations.md").read_text("utf-8"))
    (code,) = (code for _, code, _ in blocks if f"integrations.{name}" in code)
    assert "\nassert " in code
    exec(code, {"nlp": request.getfixturevalue("alone")})
