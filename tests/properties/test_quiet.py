"""The library prints nothing, leaves logging alone and opens no connection."""

import subprocess
import sys

from spacy_structsim import check

# On import, spaCy and the Hub's client set up their own loggers, and urllib3 probes for IPv6.
SCRIPT = """
import logging, sys
import spacy

def logging_state():
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    return logging.root.manager.disable, {
        logger.name: (logger.level, handlers)
        for logger in loggers
        if isinstance(logger, logging.Logger)
        for handlers in [[h for h in logger.handlers if not isinstance(h, logging.NullHandler)]]
        if (logger.level or handlers) and logger.name != "huggingface_hub"
    }

before, events = logging_state(), []
sys.addaudithook(lambda event, args: event.startswith("socket.") and events.append(event))

import spacy_structsim as structsim

for name in structsim.__all__:
    getattr(structsim, name)
nlp = structsim.load()
nlp.add_pipe("struct_drs")
nlp.add_pipe("struct_links")
texts = ["The dog bit 2 men.", "Two men were not bitten by the dog.", "She took 5 mg."]
a, b, _ = nlp.pipe(texts)
for method in ("aligned", "relation_coverage", "grammar_matrix"):
    a._.struct_compare(b, method).to_html()
str(a._.struct_drs), structsim.displacy_render(a)
list(structsim.score(nlp, texts, texts[::-1]))
structsim.dedupe(nlp, texts)
structsim.check(nlp, texts[0], texts[1])
index = structsim.Index(nlp)
index.add(texts)
assert index.search(texts[0])

assert events == [], events
assert logging_state() == before, (before, logging_state())
"""


def test_importing_and_using_the_library_leaves_no_trace(nlp, tmp_path):
    check(nlp, "It rains.", "It pours.")  # which downloads the models, if need be
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, cwd=tmp_path)
    assert (done.stderr.decode(), done.stdout, done.returncode) == ("", b"", 0)
    assert list(tmp_path.iterdir()) == []
