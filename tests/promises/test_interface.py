import json
from pathlib import Path

import pytest

from tests.promises.interface import broken, describe, signature


def test_calls_that_worked_in_the_last_release_still_do():
    promised = json.loads(Path(__file__).with_name("interface.json").read_bytes())
    assert broken(promised, describe()) == []


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda text, k=10, more=None, *, extra=1: None, False),
        (lambda text: None, True),
        (lambda text, k=5: None, False),
        (lambda query, k=10: None, True),
        (lambda text, more=None, k=10: None, True),
        (lambda text, *, k=10: None, True),
        (lambda text, k=10, *, extra: None, True),
    ],
)
def test_only_additions_and_new_defaults_pass(later, breaks):
    promised = signature("search", lambda text, k=10: None)
    assert bool(broken(promised, signature("search", later))) == breaks
