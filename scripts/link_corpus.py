"""The sentences on which `fit_links` has Link Grammar teach the mapping. None is in MSRP or Li."""

import gzip
import json
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from zlib import crc32

from benchmarks.datasets import json_lines, read_li, read_msrp, read_stsb
from spacy_structsim.documents.mapped import MappedText
from spacy_structsim.documents.sentence_ends import sentences_of

__all__ = ["corpus", "drills"]

_LONGEST = 34  # words; beyond that Link Grammar is slow, and mostly wrong
# Signs of the links in Lee, Chang and Hsieh's Table 1 that running text seldom has.
_RARE = (
    r"(?i)\b(whatever|whoever|whichever)\b",
    r"\bper [a-z]",
    r"[a-z]s['’] [a-z]",
    r"\b(time|day|week|month|year|moment|night|period|era|age|season)s? when\b",
    r"\b(every|each|this|next) (\w*day|week|month|year|night|morning)\b",
    r"^(Which|What|Who|Whose|How many) .*\?$",
    r"\b[Tt]he (\w+ )?[a-z]+(ist|er|or|ian|et) [A-Z][a-z]+ [A-Z]",
    r"\b([Mm]y|[Hh]is|[Hh]er|[Tt]heir|[Oo]ur) (two|three|four|five) ",
)
# Model-written frames for those same links, and for plain sentences. Link Grammar labels them too.
_FRAMES = """\
{We} {saw} {thing} per {unit}.
The {job} {saw} {things} per {unit}.
Whatever {we} {see} is {good}.
{We} will {see} whatever {we} {see}.
Whoever {we} {saw} was {good}.
Which {item} do {we} {see}?
Which {item} did the {job} {see}?
Which one does {name} {see}?
{Who} did {we} {see}?
{Who} {saw} {thing}?
Who is {here}?
Did {name} not {see} {thing}?
The {job}s' {item}s are {good}.
{We} {saw} the {job}s' {item}.
The {unit} when {we} {saw} {thing} was {good}.
This {unit} when {name} was {here}, {we} {saw} {things}.
{We} {see} {things} {every} {day}.
{We} {saw} {thing} {last} {unit}.
The {good} {job} {name} {surname} {saw} {thing}.
{We} {saw} the {job} {name} {surname}.
{My} {two} {job}s {saw} {thing}.
The {Body} of {Place} {saw} {things}.
{We} will {see} {my} {job} who {saw} {thing}.
The {job}s who {see} {things} are {good}.
The {job}, who {saw} {thing}, is {here}.
The {job} did not {see} {things}.
{Name} does not {see} {thing}.
The {good} {job} {saw} {thing}.
The {item} is not {good}.
The {job} {sleeps}.
{Name} {sleeps}.
{We} {saw} {much} {stuff}.
"""
_FILLERS = {
    "we": "we/they/you/I",
    "saw": "saw/bought/found/sold/checked/wanted/took/moved/chased/needed",
    "see": "see/buy/find/sell/check/want/take/read/do/like",
    "sleeps": "sleeps/runs/works/sings/waits/smiles/walks/falls",
    "thing": "a car/the door/that/an old map/it/a horse/the red box/a ticket",
    "things": "ten boxes/many books/the cars/some letters/two meals/shoes",
    "unit": "hour/day/week/month/year",
    "job": "teacher/doctor/student/farmer/sister/poet/driver/chemist/player/horse",
    "item": "book/car/room/ticket/song/plan/friend",
    "good": "good/new/famous/young/small/brown/wrong",
    "name": "Ann/Tom/Mary/Peter/Sarah/David",
    "surname": "Smith/Brown/Novak/Garcia/Chen",
    "who": "who/what",
    "here": "here/there/in Rome/at home",
    "every": "every/each/this",
    "day": "day/week/Monday/Friday/Sunday/morning",
    "last": "last/next/this",
    "my": "my/his/her/our/their",
    "two": "two/three/five",
    "body": "Bank/University/Museum/Church",
    "place": "England/Spain/Texas/Oslo",
    "much": "some/much/more/enough",
    "stuff": "water/milk/money/food/sand",
}
_TIMES = 20


def drills() -> list[str]:
    """Each frame, filled in several ways."""
    chooser = random.Random(0)

    def fill(slot: re.Match[str]) -> str:
        word = chooser.choice(_FILLERS[slot[1].lower()].split("/"))
        return word[0].upper() + word[1:] if slot[1].istitle() else word

    return sorted({re.sub(r"{(\w+)}", fill, frame) for frame in _FRAMES.splitlines() * _TIMES})


def _sentences(texts: Iterable[str]) -> Iterator[str]:
    """The whole sentences of running text."""
    for text in texts:
        for line in text.splitlines():
            for sentence in sentences_of(MappedText.of(line)):
                if re.fullmatch(r"[\"“]?[A-Z].* .* .*[.?!][\"”]?", sentence.text.strip()):
                    yield sentence.text.strip()


def _sample(texts: Iterable[str], size: int) -> list[str]:
    short = {" ".join(words) for words in map(str.split, texts) if len(words) <= _LONGEST}
    return sorted(short, key=lambda text: (crc32(text.encode()), text))[:size]


def _sources(data: Path, *names: str) -> list[str]:
    found = []
    for name in names:
        with gzip.open(data / "grounding" / f"{name}.jsonl.gz") as file:
            found += [json.loads(line)["source"] for line in file]
    return list(_sentences(dict.fromkeys(found)))


def corpus(data: Path) -> list[str]:
    """News, reference, advice, captions, headlines, questions and everyday sentences, mixed."""
    jobs, stsb = data / "jobs", read_stsb(data, "train")
    news, reference = _sources(data, "defacto"), _sources(data, "wice", "fm2")
    news += _sentences(row["source"] for row in json_lines(jobs / "ragtruth-summary.jsonl"))
    advice = list(_sentences(row["source"] for row in json_lines(jobs / "ragtruth-qa.jsonl")))
    everyday = (data / "pmb" / "train-2.2.0.txt.raw").read_text(encoding="utf-8").splitlines()
    texts = [
        *_sample(news, 45_000),
        *_sample(reference, 25_000),
        *_sample(advice, 1_500),
        *_sample([*stsb.a, *stsb.b], 7_000),
        *_sample((row["text"] for row in json_lines(jobs / "banking77.jsonl")), 1_500),
        *_sample(everyday, 5_000),
    ]
    for sign in _RARE:
        texts += _sample(filter(re.compile(sign).search, [*news, *reference, *advice]), 250)
    measured = read_li(data), read_msrp(data, "train"), read_msrp(data, "test")
    held_out = {_letters(text) for pairs in measured for text in (*pairs.a, *pairs.b)}
    return _sample((text for text in texts if _letters(text) not in held_out), len(texts))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
