import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_structsim.structure.links.from_parse import links_from_parse
from spacy_structsim.structure.links.model import WALL
from spacy_structsim.structure.links.selection import DEFAULT_LINKS, is_selected
from spacy_structsim.structure.parse import Parse


def parse_of(text):
    """From "word/TAG/dep/head" for each token."""
    words, tags, deps, heads = map(list, zip(*(t.split("/") for t in text.split()), strict=True))
    lemmas = [word.lower() for word in words]
    return Parse(words, [1] * len(words), lemmas, tags, deps, list(map(int, heads)))


def described(parse):
    words = [*parse.words, ""]
    return {f"{a.label}({words[a.left]},{words[a.right]})" for a in links_from_parse(parse)}


# Each parse with all of its links.
CASES = {
    "a/DT/det/2 big/JJ/amod/2 dog/NN/nsubj/3 ate/VBD/ROOT/3 bacon/NN/compound/5 toast/NN/dobj/3":
        "Ds(a,dog) A(big,dog) Wd(,dog) Ss(dog,ate) AN(bacon,toast) Os(ate,toast)",
    "many/JJ/amod/1 cats/NNS/nsubj/3 will/MD/aux/3 drink/VB/ROOT/3 some/DT/det/5 milk/NN/dobj/3":
        "Dmc(many,cats) Wd(,cats) Sp(cats,will) Dmu(some,milk) Os(drink,milk)",
    "my/PRP$/poss/2 two/CD/nummod/2 sisters/NNS/ROOT/2": "DD(my,two) Dmcn(two,sisters)",
    "Canadian/JJ/amod/1 officials/NNS/ROOT/1": "AN(Canadian,officials)",
    "aquarium/JJ/amod/1 water/NN/ROOT/1": "AN(aquarium,water)",
    "cats/NNS/ROOT/0 and/CC/cc/0 dogs/NNS/conj/0 in/IN/prep/2 hats/NNS/pobj/3":
        "Mp(and,in) Jp(in,hats)",
    "buy/VB/ROOT/0 cups/NNS/dobj/0 of/IN/prep/1 tea/NN/pobj/2 and/CC/cc/1 buns/NNS/conj/1":
        "Op(buy,cups) Mp(cups,of) Js(of,tea)",
    "the/DT/det/1 poor/JJ/ROOT/1": "DD(the,poor)",
    "the/DT/det/2 first/JJ/amod/2 day/NN/ROOT/2": "Ds(the,day) L(the,first)",
    "the/DT/det/1 Bank/NNP/ROOT/1 of/IN/prep/1 England/NNP/pobj/2":
        "DG(the,Bank) MG(Bank,of) JG(of,England)",
    "left/VBD/ROOT/0 last/JJ/amod/2 week/NN/npadvmod/0": "DTi(last,week)",
    "swim/VB/ROOT/0 every/DT/det/2 Sunday/NNP/npadvmod/0": "DTn(every,Sunday)",
    "the/DT/det/1 poet/NN/nsubj/4 John/NNP/compound/3 Keats/NNP/appos/1 died/VBD/ROOT/4":
        "DD(the,poet) GN(poet,Keats) G(John,Keats) Wd(,Keats) Ss(Keats,died)",
    "Mayor/NNP/compound/2 Ann/NNP/compound/2 Lee/NNP/ROOT/2": "GN(Mayor,Lee) G(Ann,Lee)",
    "cups/NNS/ROOT/0 of/IN/prep/0 tea/NN/pobj/1": "Mp(cups,of) Js(of,tea)",
    "put/VB/ROOT/0 milk/NN/dobj/0 in/IN/prep/0 cups/NNS/pobj/2":
        "Os(put,milk) MVp(put,in) Mp(milk,in) Jp(in,cups)",
    "give/VB/ROOT/0 him/PRP/dative/0 books/NNS/dobj/0": "Os(give,him) Op(give,books)",
    "check/VB/ROOT/0 per/IN/prep/0 hour/NN/pobj/1": "MVp(check,per) Us(per,hour)",
    "left/VBD/ROOT/0 in/IN/prep/0 1999/CD/pobj/1": "MVp(left,in) IN(in,1999)",
    "paid/VBD/ROOT/0 $/$/nmod/2 5/CD/dobj/0": "Os(paid,$)",
    "son/NN/ROOT/0 who/WP/nsubj/2 sings/VBZ/relcl/0": "R(son,who) Bs(son,sings) RS(who,sings)",
    "dogs/NNS/ROOT/0 we/PRP/nsubj/2 saw/VBD/relcl/0": "Rn(dogs,we) Bp(dogs,saw) Sp(we,saw)",
    "Ann/NNP/ROOT/0 ,/,/punct/0 who/WP/nsubj/3 sings/VBZ/relcl/0": "MXsr(Ann,who) Ss*w(who,sings)",
    "Ann/NNP/ROOT/0 ,/,/punct/0 a/DT/det/3 nurse/NN/appos/0": "MXs(Ann,nurse) Ds(a,nurse)",
    "cake/NN/ROOT/0 baked/VBN/acl/0": "Mv(cake,baked)",
    "month/NN/ROOT/0 when/WRB/advmod/3 he/PRP/nsubj/3 left/VBD/relcl/0":
        "WN(month,when) Ss(he,left)",
    "whatever/WDT/dobj/2 you/PRP/nsubj/2 do/VBP/csubj/3 works/VBZ/ROOT/3":
        "Bsd(whatever,do) Sp(you,do) Ss(whatever,works) Wd(,whatever)",
    "which/WDT/det/1 book/NN/dobj/4 do/VBP/aux/4 you/PRP/nsubj/4 want/VB/ROOT/4":
        "Ds*w(which,book) Bs*w(book,want) SIp(do,you)",
    "who/WP/nsubj/1 called/VBD/ROOT/1": "Ss*w(who,called)",
    "students/NNS/poss/2 '/POS/case/0 parents/NNS/ROOT/2": "YP(students,') Dmc(',parents)",
    "Ann/NNP/poss/2 's/POS/case/0 cat/NN/ROOT/2": "YS(Ann,'s) Ds('s,cat)",
    "cats/NNS/nsubj/3 and/CC/cc/0 dogs/NNS/conj/0 sleep/VBP/ROOT/3": "Wd(,and) Sp(and,sleep)",
    "he/PRP/nsubj/1 came/VBD/ROOT/1 and/CC/cc/1 saw/VBD/conj/1": "Wd(,he) Ss(he,and)",
    "he/PRP/nsubj/1 came/VBD/ROOT/1 and/CC/cc/1 she/PRP/nsubj/4 left/VBD/conj/1":
        "Wd(,he) Ss(he,came) Wdc(and,she) Ss(she,left)",
    "it/PRP/nsubj/1 rains/VBZ/ccomp/2 said/VBD/ROOT/2 Ann/NNP/nsubj/2":
        "Wd(,it) Ss(it,rains) SIs(said,Ann)",
    "want/VB/ROOT/0 him/PRP/nsubj/3 to/TO/aux/3 go/VB/ccomp/0": "Os(want,him)",
    "there/EX/expl/1 are/VBP/ROOT/1 cats/NNS/attr/1": "Wd(,there) SFp(there,are) Op(are,cats)",
}  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_constructions(text, expected):
    assert described(parse_of(text)) == set(expected.split())


@pytest.mark.parametrize("pattern", DEFAULT_LINKS)
def test_every_link_of_table_1_is_made(pattern):
    labels = {arc.label for text in CASES for arc in links_from_parse(parse_of(text))}
    assert any(is_selected(label, (pattern,)) for label in labels)


def test_a_hyphenated_modifier_is_one_word(plain_nlp):
    links = described(Parse.from_doc(plain_nlp("They made a long-term plan.")))
    assert links == {"Wd(,They)", "Sp(They,made)", "Ds(a,plan)", "A(term,plan)", "Os(made,plan)"}


def test_a_very_deep_parse_needs_no_recursion():
    size = 5001
    tags, deps = ["NN", *["IN", "NN"] * 2500], ["ROOT", *["prep", "pobj"] * 2500]
    parse = Parse(["x"] * size, [1] * size, ["x"] * size, tags, deps, [0, *range(size - 1)])
    assert len(links_from_parse(parse)) == size - 1


TOKENS = [token.split("/") for text in CASES for token in text.split()]


@st.composite
def any_parse(draw):
    """Any forest, however unlike English."""
    order = draw(st.permutations(range(draw(st.integers(0, 8)))))
    heads = {i: draw(st.sampled_from(order[: n + 1])) for n, i in enumerate(order)}
    words = [draw(st.sampled_from([*TOKENS, ["-", "HYPH"], ["\n", "_SP"]])) for _ in order]
    return Parse(
        [word[0] for word in words],
        [draw(st.integers(0, 1)) for _ in order],
        [word[0].lower() for word in words],
        [word[1] for word in words],
        [draw(st.sampled_from(TOKENS))[2] for _ in order],
        [heads[i] for i in range(len(order))],
    )


@settings(max_examples=300, deadline=None)
@given(any_parse())
def test_any_parse_gives_ordered_links_between_its_words(parse):
    linkage = links_from_parse(parse)
    assert all(WALL <= arc.left < arc.right < len(parse) for arc in linkage)
    assert linkage == sorted(linkage, key=lambda arc: arc.right)
