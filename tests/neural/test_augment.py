from random import Random

import numpy as np

from discas.core.values import Edu
from discas.neural.encoders.spelling import flags_at
from discas.neural.passage import Passage
from discas.neural.training.augment import with_stacked_asides
from discas.neural.training.careless_typing import with_missed_breaks


def test_a_second_aside_nests_beside_the_first():
    words = [" Jo", ",", " alone", ",", " left", ".", " Rain", " fell"]
    edus = [Edu(0, 6), Edu(2, 4), Edu(6, 8)]
    passage = Passage(words, flags_at([0], 8), flags_at([0, 6], 8), edus, [])
    varied = with_stacked_asides(passage, Random(0), [[" now", " tired", ","]], 1)
    assert ["".join(varied.words[edu.start : edu.stop]) for edu in varied.edus] == [
        " Jo, alone, now tired, left.",
        " alone,",
        " now tired,",
        " Rain fell",
    ]
    assert np.flatnonzero(varied.sentence_starts).tolist() == [0, 9]


def test_only_breaks_that_no_mark_shows_are_missed():
    words = [" It", " fell", " we", " ran", ".", " Jo", " hid", ",", " she", " cried", " Later"]
    starts = [0, 2, 5, 8, 10]
    edus = [Edu(*span) for span in zip(starts, [*starts[1:], 11], strict=True)]
    passage = Passage(words, flags_at([0, 10], 11), flags_at(starts, 11), edus, [])
    misread = with_missed_breaks(passage, Random(0), 1)
    assert np.flatnonzero(misread.sentence_starts).tolist() == [0, 5, 10]
    assert np.flatnonzero(passage.sentence_starts).tolist() == starts
