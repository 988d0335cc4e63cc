import pytest


@pytest.mark.parametrize(
    ("active", "passive"),
    [
        ("The dog bit the man.", "The man was bitten by the dog."),
        ("The cat ate the mouse.", "The mouse was eaten by the cat."),
        ("The guard saw the thief.", "The thief was seen by the guard."),
        ("A child found the key.", "The key has been found by a child."),
        ("Ann wrote the letters.", "The letters were written by Ann."),
        ("The storm frightened the horses.", "The horses were frightened by the storm."),
        ("The teacher gave the student a book.", "The student was given a book by the teacher."),
        (
            "The teacher gave a book to the student.",
            "A book was given to the student by the teacher.",
        ),
        ("The dog and the cat chased the boy.", "The boy was chased by the dog and the cat."),
    ],
)
def test_active_and_passive_agree(read, active, passive):
    assert len(read(active).relations) >= 2
    assert read(active).relations == read(passive).relations


@pytest.mark.parametrize(
    ("text", "relations"),
    [
        ("She sent Mary a letter.", "agent(send, she); recipient(send, mary); theme(send, letter)"),
        ("He sent the parcel to Paris.", "to(send, paris)"),
        ("The child fears the dog.", "experiencer(fear, child); stimulus(fear, dog)"),
        ("The dog frightens the child.", "experiencer(frighten, child); stimulus(frighten, dog)"),
        ("The ice melted.", "patient(melt, ice)"),
        ("The sun melted the ice.", "patient(melt, ice)"),
        ("The robot frobnicated the widget.", "agent(frobnicate, robot)"),
        ("Ann is a nurse.", "is(ann, nurse)"),
        ("Ann is tall and strong.", "experiencer(tall, ann); experiencer(strong, ann)"),
        ("Ann persuaded Bo to sing.", "agent(sing, bo); content(persuade, sing)"),
        ("Ann promised Bo to sing.", "agent(sing, ann)"),
        ("Ann and Bo washed and dried the cups.", "agent(dry, bo); patient(wash, cup)"),
        ("The book Ann bought was long.", "theme(buy, book); experiencer(long, book)"),
        ("The man playing a guitar left.", "agent(play, man)"),
        ("The boy whose dog barked left.", "of(dog, boy)"),
        (
            "Ann, my sister, lives in New York City.",
            "equality(ann, sister); in(live, new york city)",
        ),
        ("He stood in front of the house.", "in_front_of(stand, house)"),
        ("She gave up the plan.", "agent(give up, she)"),
        ("We left because it rained.", "because(leave, rain)"),
        ("She bought three apples.", "quantity(apple, 3)"),
    ],
)
def test_relations(read, text, relations):
    assert set(relations.split("; ")) <= read(text).relations


def test_farouks_table_2(read):
    assert read("The boy who kills the snake is strong").relations == {
        "equality(boy, who)",
        "agent(kill, boy)",
        "patient(kill, snake)",
        "experiencer(strong, boy)",
    }


def test_two_objects_are_recipient_and_theme(read_tree):
    tree = "Ann/NNP/nsubj/1 sold/VBD/ROOT/1 Bo/NNP/dobj/1 eggs/NNS/dobj/1"
    assert read_tree(tree).relations == {
        "agent(sell, ann)",
        "recipient(sell, bo)",
        "theme(sell, egg)",
    }


@pytest.mark.parametrize(
    ("marked", "plain"),
    [
        ("It was the pilot who sold the tickets to Ann.", "The pilot sold the tickets to Ann."),
        ("It was Ann that sent the letter.", "Ann sent the letter."),
        ("There is a man walking to the shop.", "A man is walking to the shop."),
        ("We hired Ann, Bo, Cy, Di and Ed.", "We hired Ed and Di and Cy and Bo and Ann."),
        ("The chairs were sold to Bo by the pilot.", "The pilot sold the chairs to Bo."),
        ("It was the van that hit the bus.", "The van hit the bus."),
        ("It was the governor whom the mayor criticised.", "The mayor criticised the governor."),
        ("What Ann bought was a car.", "Ann bought a car."),
        ("There is a cat on the mat.", "A cat is on the mat."),
        ("There is a man playing a guitar.", "A man is playing a guitar."),
        ("Ann made a decision.", "Ann decided."),
        ("The landlord filed a lawsuit against the tenant.", "The landlord sued the tenant."),
        ("the firm's purchase of the land", "The firm purchased the land."),
        ("the destruction of the city by the army", "The army destroyed the city."),
        ("The patient's daughter left.", "The daughter of the patient left."),
        ("Cut the wire that is red.", "Cut the red wire."),
        ("Some of the users left.", "Some users left."),
        ("He took 0.5 g.", "He took 500 mg."),
    ],
)
def test_one_structure_for_one_meaning(read, marked, plain):
    assert read(plain).roles
    assert read(marked).roles == read(plain).roles


@pytest.mark.parametrize("phrase", ["next to", "far from", "close to"])
def test_a_compound_preposition_after_a_copula_is_kept(read, phrase):
    name = phrase.replace(" ", "_")
    assert f"{name}(be, school)" in read(f"The bank is {phrase} the school.").relations


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("It/PRP/nsubjpass/2 is/VBZ/auxpass/2 closed/VBN/ROOT/2", "bearer(close, it)"),
        ("It/PRP/nsubjpass/2 was/VBD/auxpass/2 closed/VBN/ROOT/2", "patient(close, it)"),
        ("It/PRP/nsubjpass/2 is/VBZ/auxpass/2 sent/VBN/ROOT/2", "theme(send, it)"),
        ("She/PRP/nsubj/1 is/VBZ/ROOT/1 forty/CD/attr/1", "bearer(be, she); is(she, 40)"),
        (
            "Who/WP/attr/1 is/VBZ/ROOT/1 Ann/NNP/nsubj/1",
            "theme(be, who); co-theme(be, ann); is(ann, who)",
        ),
        (
            "He/PRP/nsubj/1 looks/VBZ/ROOT/1 ill/JJ/acomp/1",
            "theme(look, he); experiencer(ill, he); result(look, ill)",
        ),
        (
            "Drink/VB/ROOT/0 cups/NNS/dobj/0 of/IN/prep/1 tea/NN/pobj/2",
            "patient(drink, tea); of(cup, tea)",
        ),
        ("Wars/NNS/nsubj/1 take/VBP/ROOT/1 place/NN/dobj/1", "theme(occur, war)"),
        (
            "We/PRP/nsubj/1 went/VBD/ROOT/1 fishing/VBG/xcomp/1",
            "agent(fish, we); content(go, fish)",
        ),
        (
            "Buy/VB/ROOT/0 Ann/NNP/dative/0 books/NNS/dobj/0",
            "beneficiary(buy, ann); theme(buy, book)",
        ),
    ],
)
def test_roles_that_the_construction_settles(read_tree, tree, expected):
    assert read_tree(tree).relations == set(expected.split("; "))
