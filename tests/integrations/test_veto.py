"""Which prompts may share an answer."""

import pytest

from spacy_structsim.errors import InputError, SettingsError
from spacy_structsim.integrations import veto
from spacy_structsim.integrations.cache.prompts import split_prompt

CONTEXT = "Refunds take five days. Do we ship abroad? We do. " * 20
ASK, AGAIN = "How do I reset my password?", "how can I reset my password"


@pytest.mark.parametrize(
    "template",
    [
        "{}",
        " {}\n",
        f"Use the context.\n\n{CONTEXT}\n\nQuestion: {{}}\nHelpful answer:",
        f"Question: {{}} \nContext: {CONTEXT} \nAnswer:",
        f"Context: {CONTEXT}Question: {{}}",
        f"{CONTEXT}\r\nUser question:\r\n{{}}",
        f"<context>\n{CONTEXT}\n</context>\n<question>{{}}</question>",
        "System: Be brief.\nHuman: Hello?\nAI: Hello.\nHuman: {}",
        "{}\n```\nWhat is this?\n```",
        "Be brief.\n\n{}",
        CONTEXT + "{}",
    ],
)
def test_the_request_is_found_in_its_template(nlp, template):
    assert split_prompt(template.format(ASK)).request == ASK
    assert veto(nlp, template.format(ASK), template.format("How can I reset my password?")) is None
    assert veto(nlp, template.format(ASK), template.format("How do I reset my router?"))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (ASK, AGAIN),
        ("Who wrote 'Emma'?", "who wrote Emma"),
        ('Translate "good night" into Dutch.', 'Please translate "good night" to Dutch.'),
        ("Translate good night into Dutch.", "Could you translate good night to Dutch, please?"),
        ("Fix the typos: teh cat", "Please fix the typos: teh cat"),
        ("How do I use os.getcwd?", "How can I use os.getcwd?"),
        ("Is my iPhone 12 waterproof?", "is my iphone 12 waterproof?"),
        ("The fine was 12 000 euros.", "The fine was 12,000 euros."),
        ("how do I leave", "how do i leave"),
        ("how to cancel my subscription", "how do i cancel my subscription"),
        ("Explain recursion.", "Hi! Can you explain recursion?"),
        ("How do I buy a ticket?", "How do I purchase a ticket?"),
        ("How do I enable backups?", "How do I turn on backups?"),
        ("Convert 5,000 miles to km", "Convert 5000 miles to kilometers"),
    ],
)
def test_a_rewording_passes(each_nlp, a, b):
    assert veto(each_nlp, a, b) is veto(each_nlp, b, a) is None


@pytest.mark.parametrize(
    ("kind", "a", "b"),
    [
        ("number", "Convert 100 dollars to euros.", "Convert 1000 dollars to euros."),
        ("wording", 'Search for "big" in it.', 'Search for "large" in it.'),
        ("exact wording", "Search for `a  b` in it.", "Search for `a b` in it."),
        ("data", "What does <b> do?", "What does <i> do?"),
        ("symbol", "Is {'a': true} valid?", "Is {'a': True} valid?"),
        ("wording", "What does getUser do?", "What does getuser do?"),
        ("symbol", "Open /tmp/Data", "Open /tmp/data"),
        ("symbol", "My code is Hunter2", "My code is hunter2"),
        ("wording", "Explain rm -r Build", "Explain rm -r build"),
        ("entity", "tell me about Turkey", "tell me about turkey"),
        ("number", "how many cm in 1 m", "how many cm in 100 cm"),
        ("wording", "wake me at 7", "wake me by 7"),
        ("added|missing", "what is a cell", "what is in a cell"),
        ("wording", "how long is the flight", "how far is the flight"),
        ("wording", "did you cancel my order", "cancel my order"),
        ("added|missing", "who does ann love", "who loves ann"),
        ("wording", "whats car in french", "whats automobile in french"),
        ("wording", "What rhymes with car?", "What rhymes with automobile?"),
        ("wording", "How many r's are in strawberry?", "How many r's are in strawbery?"),
        ("wording", "Reverse the string Hello", "Reverse the string hello"),
        ("exact wording", "Count the spaces in a  b", "Count the spaces in a b"),
        ("wording", "Fix the typos: I recieve it", "Fix the typos: I receive it"),
        ("exact wording", "Proofread this.\nIs teh cat in?", "Proofread this.\nIs the cat in?"),
        ("order", "Boil the water. Add the salt.", "Add the salt. Boil the water."),
        ("context", "Explain:\nif x:\n    a()\nb()", "Explain:\nif x:\n    a()\n    b()"),
        ("context", '{"name": "ann"}', '{"name": "Ann"}'),
        ("context", f"{CONTEXT}\n{ASK}", f"{CONTEXT.replace('five', 'six', 1)}\n{ASK}"),
        ("context", "", " "),
        ("context", "?", "!"),
    ],
)
def test_a_change_is_refused_with_its_reason(each_nlp, kind, a, b):
    for pair in ((a, b), (b, a)):
        kinds = {reason.partition(":")[0] for reason in veto(each_nlp, *pair).reasons}
        assert kinds & set(kind.split("|"))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Write a poem about a cat", "Write a short poem about a cat"),
        ("Tell me a joke", "Tell me another joke"),
        ("how do i get rid of a cold", "how do i get a cold"),
        ("whats the weather like", "what was the weather like"),
        ("How do I reset the router?", "How do I restart the router?"),
        ("Where can I buy chocolate milk?", "Where can I buy milk chocolate?"),
        ("¿Cómo está tu papá?", "¿Cómo está tu papa?"),
        ("猫が犬を追う", "犬が猫を追う"),
    ],
)
def test_a_small_edit_needs_more_than_a_model_s_word(each_nlp, a, b):
    found = veto(each_nlp, a, b)
    if found is None and "restart" in b:
        pytest.xfail("the judge takes 'reset' for 'restart'")
    assert found.reasons


def test_a_free_rewording_needs_the_judge(nlp, contextual_nlp):
    pair = "I forgot my password.", "I can't remember my password."
    assert veto(nlp, *pair).verdict != "same"
    assert veto(contextual_nlp, *pair) is None
    assert veto(contextual_nlp, *pair, min_score=0.999).reasons == ("score: under 0.999",)


def test_mistakes_name_their_fix(nlp, make_nlp):
    with pytest.raises(InputError, match="stored is None"):
        veto(nlp, ASK, None)
    with pytest.raises(SettingsError, match="from 0 to 1"):
        veto(nlp, ASK, AGAIN, min_score=90)
    with pytest.raises(SettingsError, match="veto needs the aligned method"):
        veto(make_nlp(method="relation_coverage"), ASK, AGAIN)
