import pytest

from spacy_structsim import StructSimError
from spacy_structsim.jobs.texts import each_text


@pytest.mark.parametrize(
    ("values", "message"),
    [(["a", None], r"texts\[1\] is None"), ([float("nan")], r"texts\[0\] is nan"), ("a", "a list")],
)
def test_what_is_no_text_is_named(values, message):
    with pytest.raises(StructSimError, match=message):
        list(each_text(values, "texts"))
