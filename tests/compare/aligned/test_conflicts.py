import pytest
import spacy

from spacy_structsim.compare.results import CONFLICT_KINDS

CHANGES = [
    ("role_swap", "The dog bit the man.", "The man bit the dog."),
    ("role_swap", "Police arrest protesters", "Protesters arrest police"),
    ("role_swap", "The auditor questioned the clerk.", "The auditor was questioned by the clerk."),
    ("role_swap", "Ann sold the car to Bo.", "Bo sold the car to Ann."),
    ("role_swap", "The child is afraid of the goose.", "The goose is afraid of the child."),
    ("role_swap", "Oak is harder than pine.", "Pine is harder than oak."),
    ("role_swap", "Replace the milk with cream.", "Replace the cream with milk."),
    ("direction", "Book a flight from Paris to Rome.", "Book a flight from Rome to Paris."),
    ("direction", "Wash your hands before lunch.", "Wash your hands after lunch."),
    ("direction", "The lamp is above the desk.", "The desk is above the lamp."),
    ("direction", "Air flows into the room.", "Air flows out of the room."),
    ("negation", "The server is running.", "The server is not running."),
    ("negation", "Someone called the office.", "Nobody called the office."),
    ("negation", "I want tea with sugar.", "I want tea without sugar."),
    ("negation", "List the paid bills.", "List the unpaid bills."),
    ("negation", "The engine started.", "The engine failed to start."),
    ("antonym", "Enable dark mode.", "Disable dark mode."),
    ("antonym", "Turn on the lights.", "Turn off the lights."),
    ("antonym", "Prices rose in March.", "Prices fell in March."),
    ("antonym", "Ann bought the house.", "Ann sold the house."),
    ("number", "Take 500 mg twice a day.", "Take 50 mg twice a day."),
    ("number", "She was born in 1995.", "She was born in 1959."),
    ("number", "The room has 12 chairs.", "The room has 21 chairs."),
    ("number", "Buy two apples and five pears.", "Buy five apples and two pears."),
    ("entity", "The office is in Berlin.", "The office is in Madrid."),
    ("entity", "The meeting is on Monday.", "The meeting is on Friday."),
    ("entity", "Ann met Tom. She smiled.", "Ann met Tom. He smiled."),
    ("entity", "Who is Dana Rock?", "Who is Dana Stone?"),
    ("entity", "Deliver it to Oak Street.", "Deliver it to Oak Road."),
    ("entity", "Send the parcel to Sam Hill today.", "Send the parcel to Sam Hills today."),
    ("entity", "We stayed at the Grand Hotel.", "We stayed at the Great Hotel."),
    ("attachment", "a red shirt with a blue collar", "a blue shirt with a red collar"),
    ("modality", "You must sign the form.", "You may sign the form."),
    ("quantifier", "All tests passed.", "Some tests passed."),
    ("connective", "Bring a passport and a visa.", "Bring a passport or a visa."),
    ("question", "When did the train leave?", "Why did the train leave?"),
    ("role_swap", "A girl gives a flower to an elderly man.", "An old man hands a girl a flower."),
    ("role_swap", "List the accounts that I follow.", "List the accounts that follow me."),
    ("direction", "The pump stops if the light is red.", "If the pump stops, the light is red."),
    ("direction", "The cup is on the plate.", "The cup is next to the plate."),
    ("direction", "A desk with a lamp in front of it.", "A desk with a lamp behind it."),
    ("attachment", "A child holds two balloons.", "Two children hold a balloon."),
    ("antonym", "The sky is cloudy.", "The sky is cloudless."),
    ("number", "Take two tablets daily.", "Take a tablet daily."),
    ("entity", "Send the invoice to Ann.", "Send the invoice to Oxfam."),
    ("tense", "The company paid the fine.", "The company will pay the fine."),
]
PROVEN = [
    ("The dog bit the man.", "The man was bitten by the dog."),
    ("The cat ate the fish.", "The fish was eaten by the cat."),
    ("Ann gave Bo a book.", "Ann gave a book to Bo."),
    ("We need apples, pears and plums.", "We need plums, apples and pears."),
    ("Tea is more popular than coffee.", "Coffee is less popular than tea."),
    ("How can I reset my password?", "How do I reset my password?"),
    ("José Pérez lives in Málaga.", "Jose Perez lives in Malaga."),
    ("The resolution is non-binding.", "The resolution is nonbinding."),
    ("Tom married Mary.", "Mary married Tom."),
    ("The bank is next to the school.", "The school is next to the bank."),
    ("She ate before she left.", "She left after she ate."),
    ("The lamp is above the desk.", "The desk is below the lamp."),
    ("Tom is taller than Mary.", "Mary is shorter than Tom."),
    ("The bill is not paid.", "The bill is unpaid."),
    ("It costs over $50.", "It costs more than $50."),
    ("flights from london to paris", "flights to paris from london"),
    ("Take 0.5 g of aspirin.", "Take 500 mg of aspirin."),
    ("She has three cats.", "She has 3 cats."),
    ("Fly from Paris to Rome.", "Fly to Rome from Paris."),
    ("Paris is the capital of France.", "The capital of France is Paris."),
]
# No rule objects to these, and no harmless edit proves them. They are the judge's.
UNPROVEN = [
    ("Ann sings and Bo dances.", "Bo dances and Ann sings."),
    ("Ann met Bo.", "Bo met Ann."),
    ("Ann is Bob's friend.", "Bob is Ann's friend."),
    ("What is 3 + 7?", "What is 7 + 3?"),
    ("We hired Ann, Bo, Cy, Di and Ed.", "We hired Di, Bo, Cy, Ann and Ed."),
    ("A cow stands next to a horse.", "A horse stands next to a cow."),
    ("The hotel is not cheap.", "The hotel is expensive."),
    ("It is not a good idea.", "It is a bad idea."),
    ("The car does not have good brakes.", "The car has bad brakes."),
    ("Ann sold the car to Bo.", "Bo bought the car from Ann."),
    ("Ann lent Bo a pen.", "Bo borrowed a pen from Ann."),
    ("The child fears the dog.", "The dog frightens the child."),
    ("The bill is not unpaid.", "The bill is paid."),
    ("The bill has not been paid.", "The bill is unpaid."),
    ("It was the van that hit the bus.", "The van hit the bus."),
    ("Ring me only if it rains.", "Do not ring me unless it rains."),
    ("The bus was late. Ann walked to work.", "Ann walked to work. The bus was late."),
]


@pytest.mark.parametrize(("kind", "a", "b"), CHANGES)
def test_a_changed_meaning_is_named(nlp, kind, a, b):
    comparison = nlp(a)._.struct_compare(nlp(b))
    assert comparison.differences[0].kind == kind
    assert comparison.verdict != "same"
    assert comparison.score < 0.85


@pytest.mark.parametrize(("a", "b"), PROVEN + UNPROVEN)
def test_a_rewording_raises_no_alarm(nlp, a, b):
    comparison = nlp(a)._.struct_compare(nlp(b))
    assert not {item.kind for item in comparison.differences} & set(CONFLICT_KINDS)
    assert comparison.verdict == ("same" if (a, b) in PROVEN else "unsure")
    assert comparison.score > 0.8


@pytest.mark.parametrize(
    "variant", ["I DO NOT LIKE THE SOUP.", "i don't like the soup", "I  do not\nlike the soup ."]
)
def test_case_spacing_and_contractions_cost_nothing(nlp, variant):
    assert nlp("I do not like the soup.")._.struct_similarity(nlp(variant)) == 1


def test_a_difference_points_at_both_spans(nlp):
    difference = nlp("Take 500 mg daily.")._.struct_compare(nlp("Take 50 mg daily.")).differences[0]
    assert (difference.kind, difference.a.text, difference.b.text) == ("number", "500 mg", "50 mg")


@pytest.mark.parametrize(("a", "b"), [pair[1:] for pair in CHANGES] + PROVEN + UNPROVEN)
def test_the_costs_account_for_the_score(nlp, a, b):
    a, b = nlp(a), nlp(b)
    comparison = a._.struct_compare(b)
    assert 1 - sum(item.cost for item in comparison.differences) == pytest.approx(comparison.score)
    assert comparison.score == a._.struct_similarity(b) == pytest.approx(b._.struct_similarity(a))


@pytest.mark.parametrize("limit", ["over", "more than", "at least"])
@pytest.mark.parametrize("opposite", ["under", "less than", "at most", "up to"])
def test_opposite_limits_conflict(nlp, limit, opposite):
    a, b = (nlp(f"The repair costs {words} $50.") for words in (limit, opposite))
    assert a._.struct_compare(b).verdict == "different"


def test_a_plain_swap_is_found_amid_other_changes(nlp):
    a = nlp("The doctor gave the patient 500 mg of aspirin before lunch.")
    b = nlp("The patient gave the physician 50 mg of aspirin before lunch, with water.")
    assert {"role_swap", "number"} <= {item.kind for item in a._.struct_compare(b).differences}


def kinds_of(nlp, a, b):
    return {item.kind for item in nlp(a)._.struct_compare(nlp(b)).differences} & set(CONFLICT_KINDS)


def test_a_negated_verb_does_not_cancel_the_opposite_of_an_adjective(nlp):
    a, b = "The farmer sent cheap laptops.", "The farmer did not send expensive laptops."
    assert kinds_of(nlp, a, b) == {"negation", "antonym"}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The IMF approved the loan.", "The International Monetary Fund approved the loan."),
    ],
)
def test_another_form_of_a_name_is_no_conflict(nlp, a, b):
    assert not kinds_of(nlp, a, b)


def test_a_name_may_be_the_users_own_synonym(nlp):
    settings = {"aligned": {"synonyms": [["Rock", "Stone"]]}}
    own = spacy.blank("en").add_pipe("struct_sim", config=settings)
    a, b = (own(nlp(f"Who is Dana {name}?")) for name in ("Rock", "Stone"))
    assert a._.struct_similarity(b) == pytest.approx(1)


def test_a_changed_number_is_different_amid_rewording(nlp):
    a, b = "Revenue rose 5% to $10 million in 2020.", "In 2020, sales were up 7% at $10 million."
    assert nlp(a)._.struct_compare(nlp(b)).verdict == "different"


def test_a_name_without_a_counterpart_is_never_the_same(nlp):
    a, b = "Recall issued by Toyota for hybrid vehicles", "Honda recalls hybrid cars"
    assert nlp(a)._.struct_compare(nlp(b)).verdict != "same"


def test_a_passive_scores_exactly_one(nlp):
    assert nlp("The dog bit the man.").similarity(nlp("The man was bitten by the dog.")) == 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Take 500 mg twice a day", "Take 500 mg a day"),
        ("Take 500 mg twice a day", "Take 500 mg once a day"),
        ("What is 12 + 4?", "What is 12 - 4?"),
        ("What is 7 - 3?", "What is 3 - 7?"),
        ("Alert me if the price is < 5.", "Alert me if the price is > 5."),
        ("Do not buy the stock.", "Sell the stock."),
        ("Apply the cream twice a week.", "Apply the cream once a week."),
        ("Book this room.", "Book another room."),
        ("Ann is interested.", "Ann is interesting."),
        ("Find books by Orwell.", "Find books about Orwell."),
        ("Do not turn left.", "Turn right."),
        ("Send the money to Mario.", "Send the money to Maria."),
        ("She lives in Niger.", "She lives in Nigeria."),
        ("Open config.yaml", "Open config.json"),
        ("The patient takes prednisone.", "The patient takes prednisolone."),
        ("Reduce the dose by 5 mg.", "Reduce the dose to 5 mg."),
        ("Pay by Friday.", "Pay after Friday."),
        ("Take at least 3 tablets.", "Take at most 3 tablets."),
        ("Who is the president of France?", "Who was the president of France?"),
        ("Ann is the manager.", "Ann will be the manager."),
        ("Install Python 3.1", "Install Python 3.10"),
        ("I like chocolate milk.", "I like milk chocolate."),
        ("How many tickets are open?", "Which tickets are open?"),
    ],
)
def test_a_small_change_is_never_the_same(nlp, a, b):
    assert nlp(a)._.struct_compare(nlp(b)).verdict != "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Ann has more money than Bob.", "Bob has less money than Ann."),
        ("iPhone vs Android", "Android vs iPhone"),
        ("Please reset it.", "Reset it."),
    ],
)
def test_a_turn_of_phrase_is_no_conflict(nlp, a, b):
    assert not kinds_of(nlp, a, b)
    assert nlp(a).similarity(nlp(b)) > 0.7


def test_another_day_does_not_hide_another_preposition(nlp):
    a, b = "Ann sent the boxes before Monday.", "Ann sent the boxes after Friday."
    assert kinds_of(nlp, a, b) == {"direction", "entity"}


def test_a_difference_stays_inside_its_span(nlp):
    span = nlp("How do I log out?")[1:4]
    differences = span._.struct_compare(nlp("I pay.")).differences
    assert max(item.a.end for item in differences if item.a) <= span.end
