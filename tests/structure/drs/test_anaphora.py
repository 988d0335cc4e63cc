import pytest


@pytest.mark.parametrize(
    ("text", "equalities"),
    [
        ("A woman walks. She smokes.", "woman, she"),
        ("John met Mary. She smiled.", "mary, she"),
        ("The patient came in with her husband. He has a cough.", "patient, she; husband, he"),
        ("If a farmer owns a donkey, he beats it.", "farmer, he; donkey, it"),
        ("Copy the photos into the archive. Then delete them.", "photo, they"),
        ("Copy the photos into the archive. Then delete it.", "archive, it"),
        ("Ann and Bo arrived. They sang.", "ann, they; bo, they"),
        ("Tom hurt himself.", "tom, he"),
        ("The disk failed. This caused a crash.", "fail, this"),
        ("Tom owns a car. It is red.", "car, it"),
        ("Tom doesn't own a car. It is red.", ""),
        ("Tom doesn't own the car. It is red.", "car, it"),
        ("Tom saw him.", ""),
        ("Ann took a coat. It is raining.", ""),
    ],
)
def test_antecedents(read, text, equalities):
    reading = read(text)
    expected = {f"equality({pair})" for pair in equalities.split("; ") if pair}
    assert reading.relations - reading.roles == expected


def test_a_pronoun_stays_where_its_antecedent_is_accessible(read):
    scopes = read("If a farmer owns a donkey, he beats it.").scopes
    assert scopes["equality(farmer, he)"] == scopes["equality(donkey, it)"] == "then if"
