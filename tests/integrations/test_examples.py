import runpy
from pathlib import Path

import pytest
from langchain_core.globals import set_llm_cache

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("langchain_cache", ["from savings? Tap Withdraw", "Refused: direction", "Best: To turn"]),
        ("llama_index_check", ["Passing: True\nPassing: False", 'number: "420" vs "240"']),
    ],
)
def test_an_example_runs(name, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    try:
        runpy.run_path(str(EXAMPLES / f"{name}.py"))
    finally:
        set_llm_cache(None)
    out = capsys.readouterr().out
    assert [x for x in printed if x not in out] == []
