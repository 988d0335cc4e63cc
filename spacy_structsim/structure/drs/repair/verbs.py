"""Find the verb that the parser took for a noun.

spaCy's English pipelines learnt from edited prose. In commands, headlines and lower-case questions
they tend to read the verb as a noun: "Dog bites man" comes out as a kind of man.
"""

from spacy_structsim.lexicon.morphology import lemma_of, noun_class, verb_share
from spacy_structsim.lexicon.wordlists import word_table
from spacy_structsim.lexicon.wordnet import load_wordnet
from spacy_structsim.structure.drs.repair.reroot import BARE_AUXILIARIES, fronted_words
from spacy_structsim.structure.parse import SUBJECTS, Parse

__all__ = ["missed_verb"]

_PHRASE_STARTS = frozenset({"DT", "PRP", "PRP$", "PDT"})
_LONGEST_REROOTED = 25  # words; longer sentences give the parser enough context

# Shares of a word's uses that are as a verb, and what its place adds to or takes from that share.
_LIKELY_VERB, _NEARLY_ALWAYS_VERB = 0.6, 0.75
_BEFORE_OBJECT, _WITHOUT_OBJECT, _AFTER_PREPOSITION = 0.5, -0.15, -0.5
_SOMETIMES_VERB, _EVEN, _ONLY_VERB = 0.25, 0.4, 0.9
_NAMES = word_table("grammar", "genders")
_SINGULAR = frozenset({"a", "an", "this", "that", "every", "each"})
_ACTORS = frozenset({"person", "animal", "group", "artifact", ""})  # "" for "app" and "webhook"


def missed_verb(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """The word that should head the sentence, and its tag, if that is not the root as it is."""
    if not 1 < len(words) <= _LONGEST_REROOTED:
        return None
    tag = parse.tags[root]
    if tag in ("VBD", "VBN") and (verb := _verb_before_participle(parse, words, root)):
        return verb
    if tag[:2] in ("VB", "MD"):
        return _verb_of_question(parse, words, root)
    return (
        _verb_of_question(parse, words, root)
        or _verb_of_command(parse, words, root)
        or _verb_of_headline(parse, words, root)
        or _verb_by_parser(parse, root)
        or _verb_by_tagger(parse, words, root)
        or _verb_of_statement(parse, words, root)
    )


def _verb_of_question(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """ "did the merchant *contact* the bank", "was the bank *contacted* by them"."""
    lower, tags = parse.lower, parse.tags
    rest = words[len(fronted_words(parse, words)) :]
    helper = rest[0]
    if helper == root and lemma_of(lower[root], "VBZ") == "be":
        subject = parse.child(root, "nsubj", "attr")
        if subject is None or len(parse.all_children(root, "nsubj", "attr", "acomp", "expl")) > 1:
            return None
        participle = parse.child(subject, "acl")
        if participle is None or tags[participle] not in ("VBN", "VBG"):
            return None
        return participle, tags[participle]
    if lower[helper] not in BARE_AUXILIARIES or len(rest) < 3 or tags[helper][:2] == "NN":
        return None
    subjects = parse.all_children(helper, *SUBJECTS)
    if any(tags[i] in ("VB", "VBP") for i in rest[1:]) or (
        len(subjects) == 1 and subjects[0] in words[: max(1, len(words) - len(rest))]
    ):
        return None
    odds = {
        i: verb_share(lower[i]) + _starts_phrase(parse, i + 1)
        for i in rest[2:]
        if tags[i - 1][:2] in ("NN", "PR", "VB") and verb_share(lower[i])
    }
    if not odds or (lower[helper] == "do" and helper == root and helper == words[0]):
        return None
    return max(odds, key=odds.__getitem__), "VB"


def _verb_of_command(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """ "*Book* a flight", "*reset* password", "*Archive* old messages"; not "book review"."""
    first = words[1] if parse.lower[words[0]] == "please" else words[0]
    word, tag = parse.lower[first], parse.tags[first]
    if (tag != "VB" and tag[:2] not in ("NN", "JJ", "UH")) or first + 1 not in words:
        return None
    if not verb_share(word):
        return None
    if tag == "VB":  # the tagger's word against the parser's: "*Log* errors to a file"
        return (first, tag) if parse.deps[first] in ("amod", "compound") else None
    is_marked = first != words[0] or parse.word_after(words[-1]) == "!"
    if (
        _starts_phrase(parse, first + 1)
        or _starts_objects(parse, first + 1)
        or parse.child(first, "dobj") is not None
        or (parse.tags[first] == "JJ" and not load_wordnet().senses(word, "a"))
        or (
            verb_share(word) > (_SOMETIMES_VERB if is_marked else _NEARLY_ALWAYS_VERB)
            and (parse.tags[first + 1][:2] in ("NN", "JJ", "CD") or parse.deps[first + 1] == "amod")
        )
    ):
        return first, "VB"
    return None


def _verb_of_headline(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """ "Court *blocks* merger", "Police *arrest* protesters", "the dog *bit* the man"."""
    tags = parse.tags
    best, highest = None, _LIKELY_VERB
    for i in words[1:]:
        if tags[i][:2] == "VB":
            break
        if tags[i][:2] != "NN" or tags[i - 1][:2] != "NN":
            continue
        tag = _agreeing_tag(parse.lower[i], tags[i - 1].endswith("S"))
        if not tag:
            continue
        odds = verb_share(lemma_of(parse.lower[i], tag)) + _starts_phrase(parse, i + 1)
        if i + 1 in words and (tags[i + 1][:2] in ("NN", "JJ", "CD") or _describes(parse, i + 1)):
            odds += _BEFORE_OBJECT if tag != "VBD" else 0  # few compounds have a plural inside
        elif tag == "VBZ" and any(parse.lower[j] in ("a", "an") for j in parse.children[i]):
            odds += 1
        else:
            odds += _WITHOUT_OBJECT
        if parse.deps[i] == "pobj" or parse.deps[parse.heads[i]] == "pobj":
            odds += _AFTER_PREPOSITION
        if odds > highest:
            best, highest = (i, tag), odds
    return best


def _verb_by_parser(parse: Parse, root: int) -> tuple[int, str] | None:
    """In "none of the keys *work*", the tag says noun, but the word has a subject."""
    subject, word = parse.child(root, "nsubj"), parse.lower[root]
    if parse.tags[root] not in ("NN", "NNS", "RB") or subject is None or subject > root:
        return None
    if parse.child(root, "det", "amod", "compound", "poss", "nummod", "aux") is not None:
        return None
    tag = _agreeing_tag(word, plural_subject=not word.endswith("s"))
    if parse.tags[root] == "RB" and tag == "VBP" and verb_share(word) < _SOMETIMES_VERB:
        return None  # "orders down 2%"
    return (root, tag) if tag else None


def _verb_by_tagger(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """In "algae *eat* snails", the tree says compound, but the word can only be a verb."""
    if parse.tags[root][:2] != "NN":
        return None
    for i in words[1:-1]:
        in_compound = parse.deps[i] == "compound" and parse.tags[i - 1][:2] == "NN"
        if in_compound and parse.tags[i] in ("VB", "VBP", "VBZ"):
            tag = "VBZ" if parse.tags[i] == "VBZ" else "VBP"
            if verb_share(lemma_of(parse.lower[i], tag)) > _NEARLY_ALWAYS_VERB:
                return i, tag
    return None


def _verb_of_statement(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """ "The frog *croaks*.", "Tom *bit* Mary.": a full stop, and no verb at all before it."""
    tags, lower = parse.tags, parse.lower
    if parse.word_after(words[-1]) not in (".", "!"):
        return None
    if any(tags[i] in ("VBZ", "VBP", "MD") for i in words):
        return None
    best, highest = None, 0.0
    for i in words[1:]:
        if tags[i] == "IN" and lower[i] != "of":
            break
        if (tags[i - 1][:2] != "NN" and tags[i - 1] != "PRP") or parse.deps[i] == "relcl":
            continue
        if lower[i] == "'s":
            if _owns_nothing(parse, i):
                return i, "VBZ"
            continue
        tag = _agreeing_tag(lower[i], tags[i - 1].endswith("S"))
        if not tag or (parse.words[i][0].isupper() and tags[i] != "VBD"):
            continue
        odds = verb_share(lemma_of(lower[i], tag))
        if tag == "VBZ" and lower[words[0]] in _SINGULAR and i == root:
            odds += 1  # "this fabric stains" cannot be a plural
        elif tag == "VBD" and not load_wordnet().senses(lower[i], "n"):
            odds += 1
        if odds > max(highest, _EVEN):
            best, highest = (i, tag), odds
    return best


def _verb_before_participle(parse: Parse, words: list[int], root: int) -> tuple[int, str] | None:
    """ "The job *deletes* expired tokens", where the root only describes the object.

    "The price increases caused protests" has the same tags. So the word must be nearly always a
    verb, or else follow a noun that can act, and come before a participle that is an adjective too.
    The participle is moved under its noun here, since `reroot` keeps the arcs on that side.
    """
    tags, verb = parse.tags, root - 1
    noun = parse.child(root, "dobj")
    if noun is None or verb < words[0] or tags[verb][:2] != "NN" or tags[noun][:2] != "NN":
        return None
    if noun < root or any(parse.deps[i] not in ("amod", "compound") for i in range(root + 1, noun)):
        return None
    if verb == words[0] and parse.lower[verb] not in _NAMES:  # but "Sue opened files"
        tag, can_act = "VB" if verb_share(parse.lower[verb]) else "", False
    elif verb > words[0] and tags[verb - 1][:2] == "NN" and parse.heads[verb] in (root, verb - 1):
        tag = _agreeing_tag(parse.lower[verb], tags[verb - 1].endswith("S"))
        can_act = tags[verb - 1] == "NN" and noun_class(parse.lower[verb - 1]) in _ACTORS
    else:
        return None
    if tag not in ("VB", "VBZ"):
        return None
    wordnet, participle = load_wordnet(), parse.lower[root]
    lemma = lemma_of(parse.lower[verb], tag)
    if wordnet.senses(lemma, "n") and verb_share(lemma) < _ONLY_VERB:
        senses = wordnet.senses(lemma_of(participle, "VBN"), "v")[:1]
        is_state = "verb.stative" in map(wordnet.lexname, senses)  # "logs contained errors"
        is_adjective = wordnet.senses(participle, "a") and not is_state
        if not (can_act and is_adjective and verb_share(lemma) > _SOMETIMES_VERB):
            return None
    parse.attach(verb, verb, "ROOT")
    parse.attach(noun, verb, "dobj")
    for i in parse.children[root]:
        parse.attach(i, noun if root < i < noun else verb, parse.deps[i])
    parse.attach(root, noun, "amod")
    tags[root] = "VBN"
    return verb, tag


def _owns_nothing(parse: Parse, i: int) -> bool:
    """The "'s" of "Tom's my cousin", "Tom's not here" and "Tom's joking" is "is"."""
    if _starts_phrase(parse, i + 1) or parse.word_after(i) == "not":
        return True
    is_last = parse.word_after(i + 1) in (".", "!")
    return is_last and (parse.tags[i + 1] in ("JJ", "VBN") or parse.lower[i + 1].endswith("ing"))


def _describes(parse: Parse, i: int) -> bool:
    return parse.tags[i] in ("VBN", "VBD") and parse.deps[i] == "amod"


def _starts_objects(parse: Parse, i: int) -> bool:
    """ "Order *two pizzas*", "Email *John the* report"; not "Room 5 guests"."""
    if parse.tags[i] == "NNP":
        return parse.word_after(i) in ("a", "an", "the", "my", "our")
    noun = parse.heads[i]
    return parse.deps[i] == "nummod" and parse.lower[i].isalpha() and parse.tags[noun] == "NNS"


def _agreeing_tag(word: str, plural_subject: bool) -> str:
    """The finite form that `word` could be after such a subject, or ""."""
    lemma = lemma_of(word, "VBD")
    if not verb_share(lemma) or word.endswith("ing"):
        return ""
    if lemma == word:
        return "VBP" if plural_subject else ""
    if word.endswith("s"):
        return "" if plural_subject else "VBZ"
    return "VBD"


def _starts_phrase(parse: Parse, i: int) -> bool:
    return i < len(parse) and parse.tags[i] in _PHRASE_STARTS
