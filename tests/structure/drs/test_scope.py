import pytest


@pytest.mark.parametrize(
    ("text", "relation", "scope"),
    [
        ("Ann did not buy a car.", "theme(buy, car)", "not"),
        ("Ann never bought a car.", "theme(buy, car)", "not"),
        ("Ann bought no car.", "agent(buy, ann)", "not"),
        ("Nobody bought a car.", "theme(buy, car)", "not"),
        ("Neither Ann nor Bo bought a car.", "agent(buy, bo)", "not > or"),
        ("Ann failed to buy a car.", "agent(buy, ann)", "not"),
        ("Ann left without buying a car.", "theme(buy, car)", "not"),
        ("Ann bought tea without sugar.", "theme(buy, tea)", ""),
        ("Ann did not leave because Bo bought a car.", "theme(buy, car)", ""),
        ("Ann did not leave, but Bo bought a car.", "theme(buy, car)", ""),
        ("Ann did not buy the red car.", "experiencer(red, car)", ""),
        ("Ann not only bought a car but also sold a van.", "theme(buy, car)", ""),
        ("Ann must not buy a car.", "theme(buy, car)", "modal necessary > not"),
        ("Ann cannot buy a car.", "theme(buy, car)", "not > modal possible"),
        ("Ann does not have to buy a car.", "theme(buy, car)", "not > modal necessary"),
        ("Ann is forbidden to buy a car.", "theme(buy, car)", "modal necessary > not"),
        ("Ann is able to buy a car.", "agent(buy, ann)", "modal possible"),
        ("Ann should buy a car.", "theme(buy, car)", "modal advisable"),
        ("Ann says that Bo did not buy a car.", "theme(buy, car)", "content say > not"),
        ("Ann believes that Bo bought a car.", "theme(buy, car)", "content believe"),
        ("If Ann buys a car, Bo sells a van.", "theme(buy, car)", "if if"),
        ("If Ann buys a car, Bo sells a van.", "theme(sell, van)", "then if"),
        ("Bo sells a van unless Ann buys a car.", "theme(buy, car)", "if if > not"),
        ("Bo sells a van only if Ann buys a car.", "theme(buy, car)", "if only if"),
        ("Ann bought a car or a van.", "theme(buy, van)", "or"),
        ("Not all users buy cars.", "theme(buy, car)", "not > quantifier all"),
        ("Most users buy cars.", "theme(buy, car)", "quantifier most"),
        ("Ann always buys cars.", "theme(buy, car)", "quantifier always"),
        (
            "No one but managers can buy cars.",
            "theme(buy, car)",
            "quantifier only > modal possible",
        ),
        ("Did Ann buy a car?", "theme(buy, car)", "question"),
        ("why did ann buy a car", "theme(buy, car)", "question why"),
        ("Do not buy a car.", "theme(buy, car)", "command > not"),
    ],
)
def test_scope_of_a_relation(read, text, relation, scope):
    assert read(text).scopes[relation] == scope


def test_alternatives_are_side_by_side(read):
    boxes = read("Ann bought a car, a van or a bus.").structure.boxes
    assert [(box.kind, box.parent) for box in boxes[1:]] == [("or", 0)] * 3


def test_names_are_presupposed_and_indefinites_are_not(read):
    reading = read("Ann did not buy a car.")
    boxes = {node.concept: reading.path(node.box) for node in reading.structure.nodes}
    assert boxes == {"ann": "", "buy": "not", "car": "not"}


@pytest.mark.parametrize(
    ("text", "asserted", "denied"),
    [
        ("Ann, not Bob, broke the window.", "agent(break, ann)", "agent(break, bob)"),
        ("I want a refund, not a voucher.", "theme(want, refund)", "theme(want, voucher)"),
        ("Ann ordered tea, not coffee.", "theme(order, tea)", "theme(order, coffee)"),
        ("He is a nurse, not a doctor.", "is(he, nurse)", "is(he, doctor)"),
        ("It is safe for adults but not for children.", "for(safe, adult)", "for(safe, child)"),
        ("It was signed by Ann, not by Bob.", "agent(sign, ann)", "agent(sign, bob)"),
        ("It is not red but blue.", "experiencer(blue, it)", "experiencer(red, it)"),
        ("He is not a nurse but a doctor.", "is(he, doctor)", "is(he, nurse)"),
        ("Ann did not invite Bob but Carl.", "theme(invite, carl)", "theme(invite, bob)"),
        ("She sent it to my office not my home", "to(send, office)", "to(send, home)"),
        ("Ann passed the test but Bob didn't.", "agent(pass, ann)", "agent(pass, bob)"),
        ("Ann is tired but Bob isn't.", "experiencer(tired, ann)", "experiencer(tired, bob)"),
    ],
)
def test_a_contrast_denies_only_one_half(read, text, asserted, denied):
    scopes = read(text).scopes
    assert (scopes[asserted], scopes[denied]) == ("", "not")


def test_a_modal_with_no_verb_of_its_own(read):
    assert read("Ann can swim but Bob can't.").scopes["theme(swim, bob)"] == "not > modal possible"


def test_unable_needs_no_copula(read_tree):
    tree = "unable/JJ/ROOT/0 to/TO/aux/2 open/VB/xcomp/0 files/NNS/dobj/2"
    assert read_tree(tree).scopes == {"patient(open, file)": "not > modal possible"}


def test_ought_shares_its_subject(read):
    assert "agent(check, driver)" in read("Drivers ought to check their mirrors.").relations


@pytest.mark.parametrize(
    ("text", "relation", "scope"),
    [
        ("Ann did not eat anything but rice.", "agent(eat, ann)", "not"),
        ("The test passed, not surprisingly.", "theme(pass, test)", ""),
        ("which plan includes support", "theme(include, support)", "question which"),
    ],
)
def test_look_alikes_of_other_constructions(read, text, relation, scope):
    assert read(text).scopes[relation] == scope


def test_a_complaint_with_no_subject_is_no_question(read_tree):
    tree = "ca/MD/aux/2 n't/RB/neg/2 open/VB/ROOT/2 files/NNS/dobj/2"
    assert read_tree(tree).scopes == {"patient(open, file)": "not > modal possible"}
    assert read_tree(f"{tree} ?/./punct/2").scopes["patient(open, file)"].startswith("question")


def test_contrasted_adjectives_that_were_read_as_one_phrase(read_tree):
    tree = "It/PRP/nsubj/1 is/VBZ/ROOT/1 blue/JJ/amod/5 ,/,/punct/2 not/RB/neg/5 red/JJ/acomp/1"
    assert read_tree(tree).scopes == {"experiencer(blue, it)": "", "experiencer(red, it)": "not"}
