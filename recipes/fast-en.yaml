# `discas recipe fast-en -o DIR` follows this file; docs/training.md explains its keys.
seed: 0

data:
  gum:
    path: gum
    source: GUM (Zeldes 2017) with the relations of GDTB (Liu et al. 2024)
    version: github.com/amir-zeldes/gum at 72ce5ac
    licence: Annotations CC BY 4.0; some texts CC BY-NC-SA
  nltk:
    path: nltk_data/corpora
    source: >-
      MASC (Ide et al. 2008), the Brown Corpus (Francis and Kučera 1964), State of the Union
      addresses, and books by Bryant, Carroll and Chesterton
    version: NLTK's data of 27 May 2022, unzipped
    licence: MASC is free for any use, Brown for non-commercial use; the rest is in the public domain
  # An English passage, a tab and its French translation on each line; a blank line between speeches.
  europarl:
    path: europarl-en-fr.tsv.gz
    source: Europarl (Koehn 2005), the European Parliament's proceedings
    version: The text of github.com/mjlaali/Europarl-ConcoDisco at 1a18432
    licence: No known copyright restriction
  # A CSV file with a column `text`.
  essays:
    path: ellipse-essays.csv.gz
    source: Essays by learners of English, from ELLIPSE (Crossley et al. 2023)
    version: 1,286 essays of github.com/scrosseye/ELLIPSE-Corpus at b5f4469
    licence: CC BY-NC-SA 4.0

needs:
  teacher: {recipe: en, step: calibrated}

steps:
  - id: text
    make: unlabelled-text
    with:
      language: en
      nltk: $nltk
      essays: $essays
      europarl: $europarl
      europarl_share: 0.3
      words: 2400000

  - id: student
    train: fast-en
    data: [gum]
    teacher: $teacher
    unlabelled: [$text]
    calibrate_on: dev
    set:
      encoder.warm_start: false
      encoder.width: 320
      encoder.layers:
        [gated_convolution, narrow_lstm, gated_dense, gated_convolution, narrow_lstm, gated_dense]
      encoder.words: 46000
      encoder.epochs: 3
      encoder.joint_epochs: 2.4
      encoder.gold_epochs: 6
      encoder.learning_rate: 0.0025
      encoder.careless: 0.4
      encoder.missed_breaks: 0.3

  # The heads that gain from the gold alone, over the int8 encoder.
  - id: heads
    train: $student
    data: [gum]
    calibrate_on: dev
    stages: [connective, arguments, nonexplicit, sense]
    set:
      arguments.epochs: 2
      arguments.dropout: 0.3
      sense.epochs: 2
      sense.dropout: 0.3
      # A student is too slow to accept rare phrases. The bonus was chosen on the probe set.
      connective.rare_phrase_bonus: 2

  - id: more_text
    make: unlabelled-text
    with:
      language: en
      nltk: $nltk
      essays: $essays
      europarl: $europarl
      europarl_share: 0.05
      words: 3000000

  # The student goes on, with more of its passages carelessly typed.
  - id: more_lessons
    train: $heads
    data: [gum]
    teacher: $teacher
    unlabelled: [$more_text]
    calibrate_on: dev
    set:
      encoder.warm_start: true
      encoder.width: 320
      encoder.layers:
        [gated_convolution, narrow_lstm, gated_dense, gated_convolution, narrow_lstm, gated_dense]
      encoder.words: 46000
      encoder.epochs: 0
      encoder.joint_epochs: 1.2
      encoder.gold_epochs: 3
      encoder.learning_rate: 0.0012
      encoder.careless: 0.5
      encoder.missed_breaks: 0.3
      arguments.epochs: 0
      sense.epochs: 0
      connective.rare_phrase_bonus: 2

  - id: last_heads
    train: $more_lessons
    data: [gum]
    calibrate_on: dev
    stages: [boundary, repair, tree, connective, arguments, nonexplicit, sense]
    set:
      connective.epochs: 2
      connective.dropout: 0.3
      arguments.dropout: 0.3
      sense.dropout: 0.3
      boundary.int8: true
      repair.int8: true
      tree.int8: true
      connective.int8: true
      arguments.int8: true
      nonexplicit.int8: true
      sense.int8: true

scores: [gum]

card:
  data: >-
    text that the model en labelled, and on GUM (Zeldes 2017) with the relations of GDTB
    (Liu et al. 2024)
  licence: CC BY-NC-SA 4.0
  about: >-
    A small encoder and the heads of the eight stages of `fast-en`, distilled from `en`. It needs
    no other file.
  notes: |
    It is not for commercial use. The teacher's labels are a model's, and so are those of discas's own lexicon and example sentences, from which it has also learnt. The unlabelled text may share about 60 words with GUM dev: an oath, and a president's quotation of an earlier speech.
