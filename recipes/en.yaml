# `discas recipe en -o DIR` follows this file; docs/training.md explains its keys.
seed: 0
base:
  name: FacebookAI/roberta-base
  revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  licence: MIT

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

steps:
  # The adapter and all heads together, on windows of text.
  - id: joint
    train: en
    data: [gum]
    calibrate_on: dev
    set:
      encoder.warm_start: false
      encoder.epochs: 7
      encoder.learning_rate: 0.0009
      encoder.word_dropout: 0.03
      encoder.careless: 0.35
      sentences.epochs: 0
      boundary.epochs: 0
      repair.epochs: 0
      connective.epochs: 0
      arguments.epochs: 0
      nonexplicit.epochs: 0
      sense.epochs: 0
      tree.epochs: 0

  # The heads that gain from whole documents, over the int8 encoder.
  - id: heads
    train: $joint
    data: [gum]
    calibrate_on: dev
    stages: [sentences, boundary, repair, tree, connective, arguments, nonexplicit, sense]
    set:
      tree.epochs: 5
      tree.dropout: 0.3
      tree.search_share: 0.05
      arguments.epochs: 2
      arguments.dropout: 0.3
      sense.epochs: 1
      sense.dropout: 0.3
      boundary.int8: true
      tree.int8: true
      connective.int8: true
      arguments.int8: true
      nonexplicit.int8: true
      sense.int8: true

  # Further passes, and further heads. A stage takes the mean of its heads.
  - id: more_heads
    train: $heads
    data: [gum]
    stages: [repair, tree, arguments, nonexplicit]
    set:
      repair.epochs: 2
      repair.dropout: 0.35
      repair.heads: 2
      tree.epochs: 3
      tree.heads: 2
      tree.new_head_epochs: 10
      arguments.epochs: 0
      arguments.heads: 2
      nonexplicit.epochs: 2
      nonexplicit.dropout: 0.3

  # The sense head goes on, and all stages are calibrated as they now stand.
  - id: calibrated
    train: $more_heads
    data: [gum]
    calibrate_on: dev
    stages: [repair, tree, connective, arguments, nonexplicit, sense]
    set:
      repair.threshold: 0.45
      repair.epochs: 0
      tree.epochs: 0
      nonexplicit.epochs: 0
      sense.epochs: 2

  - id: text
    make: unlabelled-text
    with: {language: en, nltk: $nltk, europarl: $europarl, europarl_share: 0.02, words: 800000}

  # The model labels clean text, and learns to find the same in it when it is carelessly typed.
  - id: self_taught
    train: $calibrated
    data: [gum]
    teacher: $calibrated
    unlabelled: [$text]
    calibrate_on: dev
    set:
      encoder.warm_start: true
      encoder.epochs: 3
      encoder.learning_rate: 0.002
      encoder.word_dropout: 0.03
      encoder.careless: 0.35
      encoder.missed_breaks: 0.2
      sentences.epochs: 0
      boundary.epochs: 0
      repair.epochs: 0
      connective.epochs: 0
      arguments.epochs: 0
      nonexplicit.epochs: 0
      sense.epochs: 0
      tree.epochs: 0
      tree.search_share: 0.05
      repair.heads: 1
      tree.heads: 1
      arguments.heads: 1

  # The heads once more, over the changed encoder.
  - id: taught_heads
    train: $self_taught
    data: [gum]
    calibrate_on: dev
    stages: [boundary, repair, tree, connective, arguments, nonexplicit, sense]
    set:
      repair.dropout: 0.35
      arguments.epochs: 2
      arguments.dropout: 0.3
      arguments.heads: 2
      arguments.new_head_epochs: 5
      nonexplicit.epochs: 2
      nonexplicit.dropout: 0.3
      sense.epochs: 2
      sense.dropout: 0.3
      boundary.int8: true
      tree.int8: true
      connective.int8: true
      arguments.int8: true
      nonexplicit.int8: true
      sense.int8: true

  - id: taught_trees
    train: $taught_heads
    data: [gum]
    calibrate_on: dev
    stages: [tree, arguments, nonexplicit, sense]
    set:
      tree.epochs: 3
      tree.dropout: 0.3
      tree.heads: 2
      tree.new_head_epochs: 10
      arguments.epochs: 0
      nonexplicit.epochs: 0
      sense.epochs: 0

scores: [gum]

card:
  data: >-
    GUM (Zeldes 2017) with the relations of GDTB (Liu et al. 2024), and on text that it labelled
    itself
  licence: CC BY-NC-SA 4.0
  about: >-
    A LoRA adapter for the lower ten layers of roberta-base, and the heads of the eight neural
    stages of `en`. The base encoder is fetched on first use.
  notes: |
    It is not for commercial use, since some of GUM's texts are not. It has also learnt from discas's own lexicon and example sentences, which are model-written and model-labelled. Its teacher was its own earlier step, so those labels are a model's too. The unlabelled text may share about 60 words with GUM dev: an oath, and a president's quotation of an earlier speech. A third of its gold passages and most of the others were given typing errors, at rates counted in the learner essays of ELLIPSE (Crossley et al. 2023).

    - The commonest false connectives are *and* and *so*. Many others are real connectives that GDTB does not mark, such as *on the grounds that*.
    - It finds few of GDTB's Hypophora relations whole, since an answer's end is hard to place, and hardly any of its AltLex marks.
    - GDTB has next to no senses with *+Belief* or *+SpeechAct*, so do not expect them.
