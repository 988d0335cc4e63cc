import pytest


@pytest.mark.parametrize(
    ("tree", "relations"),
    [
        (
            "Dog/NNP/compound/1 bites/NNS/compound/2 man/NN/ROOT/2",
            "agent(bite, dog); patient(bite, man)",
        ),
        ("Book/NNP/ROOT/0 a/DT/det/2 flight/NN/appos/0", "theme(book, flight)"),
        ("reset/NN/ROOT/0 password/NN/dobj/0", "theme(reset, password)"),
        (
            "did/VBD/aux/3 the/DT/det/3 shop/NN/compound/3 contact/NN/ROOT/3 us/PRP/dobj/3",
            "agent(contact, shop); theme(contact, we)",
        ),
        (
            "are/VBP/ROOT/0 dogs/NNS/nsubj/0 chased/VBN/acl/1 by/IN/agent/2 cats/NNS/pobj/3",
            "agent(chase, cat); theme(chase, dog)",
        ),
        (
            "The/DT/det/2 service/NN/compound/2 retries/NNS/nsubj/3 failed/VBD/ROOT/3 "
            "webhooks/NNS/dobj/3 three/CD/nummod/6 times/NNS/npadvmod/3 ././punct/3",
            "agent(retry, service); theme(retry, webhook); theme(fail, webhook); "
            "time(retry, time); quantity(time, 3)",
        ),
        ("The/DT/det/2 frog/NN/compound/2 hisses/NNS/ROOT/2 ././punct/2", "agent(hiss, frog)"),
        ("Tom/NNP/poss/2 's/POS/case/0 dieting/NN/ROOT/2 ././punct/2", "agent(diet, tom)"),
        ("Buy/VB/amod/1 books/NNS/ROOT/1", "theme(buy, book)"),
        ("dogs/NNS/nsubj/1 sleep/NN/ROOT/1", "agent(sleep, dog)"),
        (
            "fish/NN/compound/1 eat/VB/compound/2 snails/NNS/ROOT/2",
            "agent(eat, fish); patient(eat, snail)",
        ),
    ],
)
def test_a_verb_read_as_a_noun_is_restored(read_tree, tree, relations):
    reading = read_tree(tree)
    assert reading.relations == set(relations.split("; "))
    assert reading.doubts == {"repaired"}


def slots(reading):
    names = reading.concepts
    return {
        f"{x.slot or x.name}({names[x.head]}, {names[x.dependent]})"
        for x in reading.structure.edges
    }


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "The/DT/det/2 cache/NN/compound/2 stores/NNS/nsubj/3 signed/VBD/ROOT/3 URLs/NNS/dobj/3",
            "subject(store, cache); object(store, url); object(sign, url)",
        ),
        (
            "The/DT/det/2 price/NN/compound/2 increases/NNS/nsubj/3 caused/VBD/ROOT/3 "
            "protests/NNS/dobj/3",
            "subject(cause, increase); object(cause, protest); compound(increase, price)",
        ),
        (
            "server/NN/compound/1 logs/NNS/nsubj/2 contained/VBD/ROOT/2 errors/NNS/dobj/2",
            "subject(contain, log); object(contain, error); compound(log, server)",
        ),
        (
            "Retry/NNP/nsubj/1 failed/VBD/ROOT/1 jobs/NNS/dobj/1",
            "object(retry, job); object(fail, job)",
        ),
        (
            "Sue/NNP/nsubj/1 opened/VBD/ROOT/1 files/NNS/dobj/1",
            "subject(open, sue); object(open, file)",
        ),
        (
            "The/DT/det/2 sales/NNS/compound/2 reports/NNS/ROOT/2 ././punct/2",
            "compound(report, sale)",
        ),
        ("Tom/NNP/poss/2 's/POS/case/0 dog/NN/ROOT/2 ././punct/2", "of(dog, tom)"),
        (
            "Tom/NNP/npadvmod/1 cooked/VBD/ROOT/1 rice/NN/dobj/1",
            "subject(cook, tom); object(cook, rice)",
        ),
        ("Monday/NNP/npadvmod/1 rained/VBD/ROOT/1", "time(rain, monday)"),
        ("She/PRP/nsubj/1 is/VBZ/ROOT/1 dieting/NN/attr/1", "sole(diet, she)"),
        ("It/PRP/nsubj/1 is/VBZ/ROOT/1 evening/NN/attr/1", "sole(be, it); is(it, evening)"),
        (
            "Throw/VB/ROOT/0 Mary/NNP/dative/0 the/DT/det/3 ball/NN/appos/1",
            "indirect(throw, mary); object(throw, ball)",
        ),
        (
            "Name/VB/ROOT/0 your/PRP$/poss/3 dog/NN/compound/3 Rex/NNP/dobj/0",
            "object(name, dog); of(dog, you); result(name, rex); is(dog, rex)",
        ),
        (
            "Call/VB/ROOT/0 me/PRP/dative/0 a/DT/det/3 taxi/NN/dobj/0",
            "indirect(call, i); object(call, taxi)",
        ),
        (
            "Ann/NNP/nsubj/1 paid/VBD/ROOT/1 Bo/NNP/dobj/1 and/CC/cc/1 left/JJ/conj/1",
            "subject(pay, ann); object(pay, bo); sole(leave, ann)",
        ),
    ],
)
def test_each_repair_beside_its_look_alike(read_tree, tree, expected):
    assert slots(read_tree(tree)) == set(expected.split("; "))


def test_the_real_pipeline_finds_a_verb_before_a_participle(nlp):
    drs = nlp("The service retries failed webhooks three times.")._.struct_drs
    assert [(x.concept, x.tense) for x in drs.referents if x.sort == "event"] == [
        ("retry", "present"),
        ("fail", ""),
    ]


def test_an_unknown_word_after_to_is_no_infinitive(read_tree):
    tree = "convert/VB/ROOT/0 json/NNP/dobj/0 to/TO/aux/3 yaml/VB/xcomp/0"
    assert "to(convert, yaml)" in read_tree(tree).relations


def test_from_and_to_share_a_head(read_tree):
    tree = (
        "move/VB/ROOT/0 it/PRP/dobj/0 to/IN/prep/0 Rome/NNP/pobj/2 from/IN/prep/3 Pisa/NNP/pobj/4"
    )
    assert {"from(move, pisa)", "to(move, rome)"} <= read_tree(tree).relations


def test_a_goal_that_looks_like_a_verb_does_not_take_the_source(read_tree):
    tree = (
        "move/VB/ROOT/0 it/PRP/dobj/0 to/IN/prep/0 checking/VBG/pcomp/2 from/IN/prep/3 "
        "savings/NNS/pobj/4"
    )
    assert "from(move, saving)" in read_tree(tree).relations


def test_a_noun_phrase_stays_one(read_tree):
    reading = read_tree("book/NN/compound/1 review/NN/ROOT/1")
    assert reading.relations == {"compound(review, book)"}
    assert reading.doubts == {"fragment"}


def test_doubts(read, read_tree):
    assert not read("The dog bit the man.").doubts
    assert "unlabelled arc" in read_tree("go/VB/ROOT/0 home/NN/dep/0").doubts
    assert "two subjects" in read_tree("Ann/NNP/nsubj/2 Bo/NNP/nsubj/2 ran/VBD/ROOT/2").doubts


@pytest.mark.parametrize(
    ("tree", "relations"),
    [
        (
            "how/WRB/advmod/1 long/RB/advmod/4 does/VBZ/aux/4 it/PRP/nsubj/4 last/JJ/ROOT/4",
            "theme(last, it); manner(last, long); degree(long, how)",
        ),
        (
            "Order/NN/ROOT/0 two/CD/nummod/2 pizzas/NNS/npadvmod/0",
            "theme(order, pizza); quantity(pizza, 2)",
        ),
        ("Driver/NN/nsubj/1 jailed/VBD/ROOT/1", "theme(jail, driver)"),
        ("The/DT/det/1 bull/NN/nsubj/2 charged/VBD/ROOT/2", "agent(charge, bull)"),
        ("Ann/NNP/nsubj/1 delivered/VBD/ROOT/1 ././punct/1", "agent(deliver, ann)"),
        ("invoice/NN/nsubj/2 not/RB/neg/2 printed/VBN/ROOT/2", "theme(print, invoice)"),
        (
            "Ann/NNP/nsubj/1 sings/VBZ/ROOT/1 Monday/NNP/npadvmod/1",
            "agent(sing, ann); time(sing, monday)",
        ),
        (
            "Open/VB/ROOT/0 it/PRP/dobj/0 ,/,/punct/0 then/RB/advmod/0 wait/VB/dep/0",
            "patient(open, it); before(open, wait)",
        ),
    ],
)
def test_a_wrong_parse_is_mended_and_a_right_one_kept(read_tree, tree, relations):
    assert read_tree(tree).relations == set(relations.split("; "))


@pytest.mark.parametrize(
    ("text", "relations"),
    [
        (
            "Sales grew 5% in Asia and 9% in Europe.",
            "manner(grow, 5 %); in(5 %, asia); manner(grow, 9 %); in(9 %, europe)",
        ),
        ("We use Python to clean the table.", "agent(clean, we); purpose(use, clean)"),
        ("The server crashed, so we restarted it.", "so(crash, restart)"),
        ("Fed raises rates, signals more hikes", "agent(signal, fed)"),
        ("The file that you sent me is corrupt.", "theme(send, file); recipient(send, i)"),
    ],
)
def test_everyday_constructions(read, text, relations):
    assert set(relations.split("; ")) <= read(text).relations


def test_a_comma_splice_is_no_report(read):
    assert read("The disk is full; the backup did not run.").scopes == {
        "experiencer(full, disk)": "",
        "theme(run, backup)": "not",
    }
    assert "content(say, full)" in read("The disk is full, she said.").relations
    assert "content(concede, dead)" in read("The plan is dead, officials conceded.").relations


@pytest.mark.parametrize(
    ("sum_", "relation"),
    [
        ("7/CD/npadvmod/1 -/SYM/punct/4 3/CD/prep/2", "minus(7, 3)"),
        ("7/CD/nsubj/1 +/CD/cc/2 3/CD/conj/2", "plus(7, 3)"),
        ("7/CD/nummod/4 minus/IN/prep/2 3/CD/nsubj/1", "minus(7, 3)"),
        ("7/CD/nummod/3 */NN/nsubj/1 3/CD/nummod/3", "times(7, 3)"),
    ],
)
def test_arithmetic_has_one_structure_however_it_is_parsed(read_tree, sum_, relation):
    found = read_tree(f"What/WP/attr/1 is/VBZ/ROOT/1 {sum_}").relations
    assert found == {"theme(be, what)", "co-theme(be, 7)", "is(7, what)", relation}


@pytest.mark.parametrize(
    "tree",
    [
        "5/CD/nummod/3 -/SYM/punct/2 10/CD/nummod/3 people/NNS/nsubj/4 came/VBD/ROOT/4",
        "Count/VB/ROOT/0 from/IN/prep/0 5/CD/pobj/1 -/SYM/punct/4 10/CD/prep/2",
        "Take/VB/ROOT/0 5/CD/dobj/0 -/:/punct/4 10/CD/nsubj/4 remain/VBP/ROOT/4",
    ],
)
def test_a_range_or_a_dash_between_sentences_is_no_subtraction(read_tree, tree):
    assert not any(name.startswith("minus") for name in read_tree(tree).relations)
