# `discas recipe fr -o DIR` follows this file; docs/training.md explains its keys.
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
  annodis:
    path: disrpt/fra.sdrt.annodis
    source: ANNODIS (Afantenos et al. 2012)
    version: github.com/disrpt/sharedtask2025 at 30efe37
    licence: CC BY-NC-SA 3.0

needs:
  multi: {recipe: multi}
  multi_joint: {recipe: multi, step: joint}

steps:
  # Links are learnt from GUM's RST dependencies first, as ANNODIS is small.
  - id: english_links
    train: fr
    data: [gum]
    stages: [links]
    set:
      language: en
      encoder.model: $multi/encoder
      sentences.model: $multi/sentences
      connective.model: $multi/connective
      arguments.model: $multi/arguments
      nonexplicit.model: $multi/nonexplicit
      sense.model: $multi/sense
      boundary.model: $multi_joint/boundary
      repair.model: $multi_joint/repair
      links.model: null
      links.epochs: 3

  - id: french_links
    train: $english_links
    data: [annodis]
    calibrate_on: dev
    stages: [repair, links]
    set: {language: fr, repair.epochs: 0}

scores: [annodis]

card:
  data: >-
    ANNODIS (Afantenos et al. 2012), GUM (Zeldes 2017) with the relations of GDTB (Liu et al. 2024),
    PCC (Bourgonje and Stede 2020) and GCDT (Peng, Liu and Zeldes 2022)
  licence: CC BY-NC-SA 4.0
  about: The models of `multi`, with a head for the links between EDUs and a calibration for French.
  notes: |
    It is not for commercial use. No French gold was scored for connectives, arguments or senses.
