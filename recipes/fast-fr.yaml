# `discas recipe fast-fr -o DIR` follows this file; docs/training.md explains its keys.
seed: 0

data:
  annodis:
    path: disrpt/fra.sdrt.annodis
    source: ANNODIS (Afantenos et al. 2012)
    version: github.com/disrpt/sharedtask2025 at 30efe37
    licence: CC BY-NC-SA 3.0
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
  translator:
    hub: google-t5/t5-small
    source: T5-small (Raffel et al. 2020), which translates English text into French
    version: google-t5/t5-small
    licence: Apache-2.0

needs:
  teacher: {recipe: fr}

steps:
  - id: speeches
    make: unlabelled-text
    with: {language: fr, words: 740000, europarl: $europarl, europarl_share: 0.6}

  - id: english_text
    make: unlabelled-text
    with: {language: en, words: 300000, nltk: $nltk, europarl: $europarl, europarl_share: 0.1}

  - id: translations
    make: translated-text
    with: {english: $english_text, translator: $translator, words: 300000}

  - id: gum_translations
    make: translated-text
    with: {english: $gum, split: train, translator: $translator, words: 160000}

  - id: student
    train: fast-fr
    data: [annodis]
    teacher: $teacher
    unlabelled: [$speeches, $translations, $gum_translations]
    calibrate_on: dev
    set:
      encoder.warm_start: false
      encoder.epochs: 6
      encoder.joint_epochs: 3
      encoder.gold_epochs: 20
      encoder.learning_rate: 0.003

scores: [annodis]

card:
  data: text that the model fr labelled, and on ANNODIS (Afantenos et al. 2012)
  licence: CC BY-NC-SA 4.0
  about: >-
    A small encoder and the heads of the eight stages of `fast-fr`, distilled from `fr`. It needs
    no other file.
  notes: |
    It is not for commercial use. The teacher's labels are a model's. No French gold was scored for connectives, arguments or senses, and their confidences are not calibrated.
