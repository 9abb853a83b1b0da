"""After any sequence of changes and kills, a folder's counts are a fresh run's, or it refuses."""

import itertools
import json
import os
import random
import shutil
import sys

import pytest
from batch_support import contents, holding

from discas.cli.main import execute
from discas.engine.output.contents import output_folders

COUNTED = ["json", "jsonl", "xmi"]
OTHERS = ["csv", "edus-csv", "brackets", "text"]
NAMES = ["a", "A", "parses", "group/a", "group/b"]
KILLED = 9


class Inputs:
    """Texts in files and in tables. Each version of a text has a word of its own."""

    def __init__(self, corpus, chance):
        self.corpus, self.chance, self.numbers = corpus, chance, itertools.count()
        self.files, self.tables, self.used = {}, {"rows": {}}, set()

    def new_text(self):
        self.used.add(word := f"w{next(self.numbers)}w")
        return (
            f"This is {word}."
            + " More." * self.chance.randrange(4)
            + " RAISE" * (self.chance.random() < 0.15)
        )

    def change(self):
        chance = self.chance
        holder = chance.choice([self.files, self.files, *self.tables.values()])
        action = chance.choice(["add", "add", "edit", "rename", "delete", "rename table"])
        old, new = chance.choice([*holder] or [None]), chance.choice(NAMES)
        if action == "rename table":
            self.tables = {f"rows{next(self.numbers)}": rows for rows in self.tables.values()}
        elif action == "add" or old is None:
            holder[new] = self.new_text()
        elif action == "edit":
            holder[old] = self.new_text()
        elif action == "rename":
            holder[new] = holder.pop(old)
        else:
            del holder[old]

    def write(self):
        shutil.rmtree(self.corpus.texts)
        self.corpus.add("always.txt", "It is always there.")
        for name, text in self.files.items():
            self.corpus.add(f"{name}.txt", text)
        for name, rows in self.tables.items():
            lines = (json.dumps({"id": id, "text": text}) + "\n" for id, text in rows.items())
            self.corpus.add(f"{name}.jsonl", "".join(lines))

    def former_words(self):
        texts = [text for holder in (self.files, *self.tables.values()) for text in holder.values()]
        return self.used - {text.split()[2].rstrip(".") for text in texts if "RAISE" not in text}


def run_until_killed(corpus, arguments, changes):
    """In a process that dies, with no cleaning up, just before its nth change to the folder."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    countdown = itertools.count(changes, -1)

    def watch(event, details):
        is_change = event in ("os.rename", "os.remove") or (
            event == "open" and "x" in str(details[1])
        )
        if is_change and str(details[0]).startswith(str(corpus.out)) and not next(countdown):
            os._exit(KILLED)

    try:
        sys.addaudithook(watch)
        os._exit(corpus.run(*arguments))
    finally:
        os._exit(3)


def counts(folder, capsys):
    capsys.readouterr()
    assert execute(["stats", str(folder), "--of", "edus", "--by", "path", "--to", "csv"]) == 0
    return sorted(capsys.readouterr().out.splitlines())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("DISCAS_FOLDER_SEEDS", 4))))
def test_the_counts_are_a_fresh_runs_or_the_call_is_refused(corpus, capsys, seed):
    chance = random.Random(seed)
    inputs, compared, has_counts = Inputs(corpus, chance), 0, False
    for step in range(10):
        for _ in range(chance.randint(1, 3)):
            inputs.change()
        inputs.write()
        formats = chance.sample(COUNTED + OTHERS if has_counts else COUNTED, 2)
        arguments = [word for format in formats for word in ("--to", format)]
        arguments += [option for option in ("--resume", "--prune") if chance.random() < 0.7]
        before = contents(corpus.out)
        if chance.random() < 0.4:
            status = run_until_killed(corpus, arguments, chance.randrange(30))
        else:
            status = corpus.run(*arguments)
        if status == KILLED:
            assert not output_folders(corpus.out)[0].finished
        elif status == 2:
            assert "--prune" not in arguments
            assert contents(corpus.out) == before or ".discas-work/lock" in before
        else:
            assert status in (0, 1) and output_folders(corpus.out)[0].finished
            assert holding(corpus.out, *inputs.former_words()) == []
            assert corpus.run("--to", "json", out=corpus.root / f"fresh{step}") == status
            assert counts(corpus.out, capsys) == counts(corpus.root / f"fresh{step}", capsys)
            compared, has_counts = compared + 1, True
    assert compared
