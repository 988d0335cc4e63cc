"""What a command finds after the last one was killed while it wrote an index."""

import re
import shutil
from pathlib import Path

from spacy_structsim.atomic import write_folder


def test_the_earlier_index_is_kept_and_the_draft_goes(run, monkeypatch):
    Path("live").mkdir()
    assert run("index", "examples/faq.csv", "--output", "live/faq")[0] == 0
    rename = Path.rename

    def copy_what_a_kill_would_leave(path, target):
        shutil.copytree("live", "between" if target.name == "faq" else "before")
        rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copy_what_a_kill_would_leave)
        write_folder("live/faq", {"texts.json": b"new"})
    status, _, err = run("remove", "between/faq", "reset")
    assert status == 2
    Path(re.search(r"rename (.*) to that", err)[1]).rename("between/faq")
    for folder in map(Path, ("before", "between")):
        another = folder / ".faq.index.0123456789ab.part"
        another.mkdir()
        assert run("remove", f"{folder}/faq", "reset")[0] == 0
        assert list(folder.glob(".*.part")) == [another]
