"""A sample from `discas sample` goes through INCEpTION, and corrects the rates."""

from findings_support import Command, essay, stored
from inception_support import CURATOR, Inception

from discas.core.cas import uima


def test_a_curated_sample_corrects_the_rates_of_each_group(tmp_path, capfd):
    command = Command(capfd)
    documents = [
        essay(f"{grade}{number}", *words, grade=grade, confidence=0.9)
        for grade, words in {"A": ("but", "so", "but"), "B": ("so", "so", "but")}.items()
        for number in range(2)
    ]
    folder, sample = stored(tmp_path / "essays", *documents), tmp_path / "sample"
    # XML cannot hold a form feed, so the sample comes back with a space.
    first = folder / "A0.json"
    first.write_text(first.read_text().replace("stay. It", "stay.\\fIt", 1))
    command("sample", folder, "-n", 6, "--by=grade", "-o", sample)
    command("inception-project", sample, "-o", tmp_path / "project.zip")
    project = Inception(tmp_path / "project.zip")
    for name in project.names:
        for user in "anna", "ben":
            editor = project.open(user, name)
            (relation,) = editor.cas.select(uima.RELATION)
            if relation.get_covered_text() == "so":
                editor.delete(relation)
            # The context is not theirs to check, whatever they do to it.
            (focus,) = editor.cas.select(uima.FOCUS)
            if focus.begin:
                editor.add(uima.CONNECTIVE, "shakes" if user == "anna" else "stay")
        project.open(CURATOR, name)
    export = project.export(tmp_path / "export.zip")

    assert command("agree", export).endswith("\n0 disagreement(s).\n")
    for whose in (), ("--set=reader.annotator=anna",):
        rows = command.rows("stats", folder, "--by=grade", "--checked", export, *whose)
        # Every sentence was drawn, so the corrected counts are the true ones, in 30 words each.
        found = {(r["grade"], r["item"]): round(float(r["corrected"]) * 30 / 1000, 2) for r in rows}
        assert found == {("A", "but"): 4, ("A", "so"): 0, ("B", "but"): 2, ("B", "so"): 0}
