from benchmarks.dedupe import Collection, tickets


def test_merges_are_right_wrong_or_unlabelled():
    collection = Collection(list("abcdef"), [0, 0, 0, 1, 2, 2], [0, 0, 0, 0, 1, 1])
    assert collection.counts(range(6)) == (0, 0, 0)
    assert collection.counts(collection.groups) == (3, 0, 0)
    assert collection.counts([0, 0, 1, 1, 1, 2]) == (1, 1, 1)


def test_the_parts_of_the_tickets_share_no_text():
    dev, test = ({text.lower() for text in tickets(part).texts} for part in ("dev", "test"))
    assert dev and test and not dev & test
