# `discas recipe multi -o DIR` follows this file; docs/training.md explains its keys.
seed: 0
base:
  name: FacebookAI/xlm-roberta-base
  revision: e73636d4f797dec63c3081bb6ed5c7b0bb3f2089
  licence: MIT

data:
  gum:
    path: gum
    source: GUM (Zeldes 2017) with the relations of GDTB (Liu et al. 2024)
    version: github.com/amir-zeldes/gum at 72ce5ac
    licence: Annotations CC BY 4.0; some texts CC BY-NC-SA
  gcdt:
    path: gcdt
    source: GCDT (Peng, Liu and Zeldes 2022)
    version: github.com/logan-siyao-peng/GCDT at 6846a7e
    licence: Apache-2.0
  pcc:
    path: pcc
    source: PCC (Bourgonje and Stede 2020)
    version: github.com/PeterBourgonje/pcc2.2 at 8fdbe67
    licence: CC BY-NC-SA 4.0
  annodis:
    path: disrpt/fra.sdrt.annodis
    source: ANNODIS (Afantenos et al. 2012)
    version: github.com/disrpt/sharedtask2025 at 30efe37
    licence: CC BY-NC-SA 3.0
  # An English passage, a tab and its French translation on each line; a blank line between speeches.
  europarl:
    path: europarl-en-fr.tsv.gz
    source: Europarl (Koehn 2005), the European Parliament's proceedings
    version: The text of github.com/mjlaali/Europarl-ConcoDisco at 1a18432
    licence: No known copyright restriction

needs:
  english: {recipe: en, step: calibrated}

steps:
  # EDUs alone at first, in English and then in French.
  - id: english_edus
    train: multi
    data: [gum]
    set:
      encoder.warm_start: false
      encoder.epochs: 2
      sentences.epochs: 0
      boundary.epochs: 0
      repair.epochs: 0
      connective.use: none
      arguments.use: none
      nonexplicit.use: none
      sense.use: none
      tree.use: none

  - id: french_edus
    train: $english_edus
    data: [annodis]
    set:
      encoder.warm_start: true
      encoder.epochs: 5
      encoder.learning_rate: 0.0027
      encoder.word_dropout: 0.15
      encoder.stacked_asides: 0.7

  # French connectives, marked by what `en` finds in their English translations.
  - id: marked
    make: projected-connectives
    with: {europarl: $europarl, english: $english, passages: 3000}

  - id: joint
    train: multi
    data: [gum, gcdt, pcc, annodis]
    weights: [0.6, 1, 1.3, 1.2]
    calibrate_on: dev
    set:
      encoder.model: $french_edus/encoder
      sentences.model: $french_edus/sentences
      boundary.model: $french_edus/boundary
      repair.model: $french_edus/repair
      encoder.epochs: 3
      encoder.learning_rate: 0.002
      encoder.word_dropout: 0.05
      encoder.stacked_asides: 0.7
      connective.marked_texts: $marked
      sentences.epochs: 0
      boundary.epochs: 0
      repair.epochs: 0
      connective.epochs: 0
      arguments.epochs: 0
      nonexplicit.epochs: 0
      sense.epochs: 0
      tree.epochs: 0

  - id: boundaries
    train: $joint
    data: [gum, gcdt, pcc, annodis]
    stages: [boundary]
    set: {boundary.epochs: 1, boundary.dropout: 0.35}

  - id: heads
    train: $boundaries
    data: [gum, gcdt, pcc, annodis]
    weights: [0.6, 1.5, 1.5, 1.5]
    calibrate_on: dev
    stages: [repair, connective, arguments, nonexplicit, sense, tree]
    set:
      arguments.epochs: 2
      arguments.dropout: 0.3
      nonexplicit.epochs: 2
      nonexplicit.dropout: 0.3
      tree.epochs: 6
      tree.dropout: 0.3

scores: [gum, gcdt, pcc, annodis]

card:
  data: >-
    GUM (Zeldes 2017) with the relations of GDTB (Liu et al. 2024), PCC (Bourgonje and Stede 2020),
    GCDT (Peng, Liu and Zeldes 2022) and ANNODIS (Afantenos et al. 2012)
  licence: CC BY-NC-SA 4.0
  about: >-
    A LoRA adapter for the lower ten layers of xlm-roberta-base, and the heads of the eight neural
    stages of `multi` and of each language's pipeline. The base encoder is fetched on first use.
  notes: |
    It is not for commercial use. It has also learnt from discas's own lexicons and example sentences, and from the French connectives marked in Europarl, all of which are model-labelled.
