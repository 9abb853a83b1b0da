"""A folder with texts and a toy pipeline, and the means to run `discas` on it."""

import json
import os
import sqlite3
import subprocess
import sys
import time
import zlib
from contextlib import closing
from pathlib import Path

from discas.cli.main import execute

_PATHS = filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(_PATHS)}


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def contents(folder):
    """Every file below a folder, hidden ones too."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def visible(folder):
    return {name: content for name, content in contents(folder).items() if name[0] != "."}


def collected(folder):
    lines = (Path(folder) / "output.jsonl").read_text().splitlines()
    return [json.loads(line)["text"] for line in lines]


def text_of(path):
    return json.loads(Path(path).read_text())["text"]


def holding(folder, *words):
    """The files and folders that have any of the words, in their names or even compressed."""
    found = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        content = name.encode() + (path.read_bytes() if path.is_file() else b"")
        if path.name == ".discas-record":
            with closing(sqlite3.connect(path)) as record:
                parts = record.execute("SELECT part FROM outputs WHERE part NOT NULL").fetchall()
            content += b"".join(zlib.decompress(part) for (part,) in parts)
        if any(word.lower().encode() in content.lower() for word in words):
            found.append(name)
    return found


class Corpus:
    def __init__(self, root):
        self.root, self.texts, self.out = root, root / "texts", root / "out"
        self.cues, self.model = root / "cues", root / "model"
        for folder in (self.texts, self.cues, self.model):
            folder.mkdir()
        (self.model / "label").write_text("first")
        self.pipeline = root / "toy.yaml"
        self.pipeline.write_text(
            "reader: {use: text}\n"
            "stages:\n"
            "  - {id: tokens, use: 'toy_stages:Words'}\n"
            f"  - {{id: cue, use: 'toy_stages:OnCue', folder: '{self.cues}'}}\n"
            "  - {id: edus, use: 'toy_stages:Segments', model: model}\n"
            "writers: [{use: json}, {use: jsonl}]\n"
        )

    def add(self, name, text):
        path = self.texts / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def fill(self, count, **cues):
        """Short texts d000.txt and so on. `d005="WAIT"` puts a cue into one."""
        for name in (f"d{number:03}" for number in range(count)):
            self.add(f"{name}.txt", f"This is {name}. It ends {cues.get(name, 'here')}.")

    def arguments(self, *more, out=None):
        return list(map(str, ["run", self.pipeline, self.texts, "-o", out or self.out, *more]))

    def run(self, *more, out=None):
        return execute(self.arguments(*more, out=out))

    def start(self, *more, **options):
        command = [sys.executable, "-m", "discas", *self.arguments(*more)]
        return subprocess.Popen(
            command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True, **options
        )

    def diary(self, name):
        path = self.cues / name
        return path.read_text().split() if path.exists() else []

    def redone(self, *more):
        """The documents that `--resume` processes."""
        (self.cues / "processed").write_text("")
        assert self.run("--resume", *more) == 0
        return self.diary("processed")

    def waiting_process(self):
        return int(wait_for(lambda: self.diary("waiting"))[0])

    def release(self):
        (self.cues / "go").touch()

    def undisturbed(self):
        self.release()
        assert self.run(out=self.root / "undisturbed") == 0
        return contents(self.root / "undisturbed")
