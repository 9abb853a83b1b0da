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

scores: [gum]

card:
  data: GUM (Zeldes 2017) with the relations of GDTB (Liu et al. 2024)
  licence: CC BY-NC-SA 4.0
  about: >-
    A LoRA adapter for the lower ten layers of roberta-base, and the heads of the eight neural
    stages of `en`. The base encoder is fetched on first use.
  notes: |
    It is not for commercial use, since some of GUM's texts are not. It has also learnt from discas's own lexicon and example sentences, which are model-written and model-labelled. A third of its training passages were given typing errors, at rates counted in the learner essays of ELLIPSE (Crossley et al. 2023).

    - The commonest false connectives are *and* and *so*. Many others are real connectives that GDTB does not mark, such as *on the grounds that*.
    - It finds few of GDTB's Hypophora relations whole, since an answer's end is hard to place, and hardly any of its AltLex marks.
    - GDTB has next to no senses with *+Belief* or *+SpeechAct*, so do not expect them.
