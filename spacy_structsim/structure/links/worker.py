"""The process that runs Link Grammar's C library, which may crash, print or never return.

It is started as a script and uses the standard library alone. It writes one line of JSON when it
is ready (null) or cannot start (the reason). Then it answers each line, a sentence as a JSON
string, with a line: the links as [label, left word, right word], or the reason why there are none.
A word is its range of characters; the left wall is null.
"""

import ctypes
import ctypes.util
import faulthandler
import json
import os
import signal
import sys
from contextlib import suppress
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

__all__: list[str] = []

_PARSE_SECONDS = 5  # of processor time; the library checks it only now and then
_WATCHDOG_SECONDS = 60
_MEMORY_BYTES = 1 << 30
_LINKAGE_LIMIT = 1000
_MOST_SKIPPED_WORDS = 250

_LIBRARY_NAMES = ("liblink-grammar.so.5", "liblink-grammar.5.dylib")
_SIGNATURES: dict[str, tuple[Any, ...]] = {  # the result, and then the arguments
    "dictionary_create_lang": (c_void_p, c_char_p),
    "parse_options_create": (c_void_p,),
    "parse_options_set_verbosity": (None, c_void_p, c_int),
    "parse_options_set_linkage_limit": (None, c_void_p, c_int),
    "parse_options_set_repeatable_rand": (None, c_void_p, c_bool),
    "parse_options_set_spell_guess": (None, c_void_p, c_int),
    "parse_options_set_max_parse_time": (None, c_void_p, c_int),
    "parse_options_set_max_null_count": (None, c_void_p, c_int),
    "parse_options_reset_resources": (None, c_void_p),
    "parse_options_timer_expired": (c_bool, c_void_p),
    "sentence_create": (c_void_p, c_char_p, c_void_p),
    "sentence_parse": (c_int, c_void_p, c_void_p),
    "sentence_delete": (None, c_void_p),
    "linkage_create": (c_void_p, c_size_t, c_void_p, c_void_p),
    "linkage_delete": (None, c_void_p),
    "linkage_get_num_links": (c_size_t, c_void_p),
    "linkage_get_link_label": (c_char_p, c_void_p, c_size_t),
    "linkage_get_link_lword": (c_size_t, c_void_p, c_size_t),
    "linkage_get_link_rword": (c_size_t, c_void_p, c_size_t),
    "linkage_get_word_char_start": (c_size_t, c_void_p, c_size_t),
    "linkage_get_word_char_end": (c_size_t, c_void_p, c_size_t),
}


def _open_library() -> ctypes.CDLL:
    if path := os.environ.get("STRUCTSIM_LINK_GRAMMAR"):
        return ctypes.CDLL(path)
    for name in _LIBRARY_NAMES:
        with suppress(OSError):
            return ctypes.CDLL(name)
    return ctypes.CDLL(ctypes.util.find_library("link-grammar") or _LIBRARY_NAMES[0])


class _Parser:
    def __init__(self) -> None:
        self.library = library = _open_library()
        for name, (result, *arguments) in _SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
        self.options = options = library.parse_options_create()
        library.parse_options_set_verbosity(options, 0)
        library.parse_options_set_linkage_limit(options, _LINKAGE_LIMIT)
        library.parse_options_set_repeatable_rand(options, True)
        # Guesses would depend on which spelling dictionaries the machine has.
        library.parse_options_set_spell_guess(options, 0)
        library.parse_options_set_max_parse_time(options, _PARSE_SECONDS)
        library.parse_options_set_max_null_count(options, _MOST_SKIPPED_WORDS)
        self.dictionary = library.dictionary_create_lang(b"en")
        if not self.dictionary:
            raise OSError("its English dictionary was not found")

    def parse(self, text: str) -> list[Any] | str:
        """The best of the linkages that skip the fewest words."""
        library = self.library
        library.parse_options_reset_resources(self.options)
        sentence = library.sentence_create(text.encode(), self.dictionary)
        try:
            found = library.sentence_parse(sentence, self.options)
            if library.parse_options_timer_expired(self.options):
                return "it took too long"
            linkage = library.linkage_create(0, sentence, self.options) if found > 0 else None
            if not linkage:
                return "it has no linkage"
            count = library.linkage_get_num_links(linkage)
            links = [self._link(linkage, i) for i in range(count)]
            library.linkage_delete(linkage)
            return links or "it has no linkage"
        finally:
            library.sentence_delete(sentence)

    def _link(self, linkage: int, i: int) -> list[Any]:
        return [
            self.library.linkage_get_link_label(linkage, i).decode(),
            self._word(linkage, self.library.linkage_get_link_lword(linkage, i)),
            self._word(linkage, self.library.linkage_get_link_rword(linkage, i)),
        ]

    def _word(self, linkage: int, i: int) -> list[int] | None:
        if i == 0:
            return None
        return [
            self.library.linkage_get_word_char_start(linkage, i),
            self.library.linkage_get_word_char_end(linkage, i),
        ]


def _limit_resources() -> None:
    with suppress(ImportError, OSError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))


def _serve() -> None:
    # Answers take the pipe; whatever the library prints follows stderr, which is discarded.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _limit_resources()
    faulthandler.dump_traceback_later(_WATCHDOG_SECONDS, exit=True)
    try:
        parser = _Parser()
    except (OSError, AttributeError) as error:
        answers.write(json.dumps(str(error)) + "\n")
        return
    faulthandler.cancel_dump_traceback_later()
    answers.write("null\n")
    for line in sys.stdin:
        faulthandler.dump_traceback_later(_WATCHDOG_SECONDS, exit=True)
        answer = parser.parse(json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        answers.write(json.dumps(answer) + "\n")


if __name__ == "__main__":
    _serve()
