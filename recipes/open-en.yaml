# `discas recipe open-en -o DIR` follows this file; docs/training.md explains its keys.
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
    licence: The annotations are under CC BY 4.0
    parts:
      - source: Academic writing from DH2017, the Linguistic Society of America and PLOS
        licence: CC BY 4.0, by GUM's licence file
        documents: [GUM_academic_*]
      - source: Biographies from Wikipedia
        licence: CC BY-SA 3.0, by GUM's licence file
        documents: [GUM_bio_*]
      - source: Court transcripts from public sources
        licence: CC BY 4.0, by GUM's licence file
        documents: [GUM_court_equality, GUM_court_fire, GUM_court_loan,
          GUM_court_negligence, GUM_court_prince, GUM_court_property]
      - source: Interviews and news from Wikinews
        licence: CC BY 2.5, by GUM's licence file
        documents: [GUM_interview_*, GUM_news_*]
      - source: Travel guides from Wikivoyage
        licence: CC BY-SA 3.0, by GUM's licence file
        documents: [GUM_voyage_*]
      - source: Speeches in office by presidents of the United States and members of its Congress
        licence: Public domain, as works of that government
        documents: [GUM_speech_floyd, GUM_speech_impeachment, GUM_speech_inauguration,
          GUM_speech_maiden, GUM_speech_nixon, GUM_speech_telescope]
      - source: Speeches by Fatos Nano and António Guterres, from the UN General Debate Corpus
        licence: CC0, the terms of that corpus
        documents: [GUM_speech_albania, GUM_speech_humanitarian]
      - source: A speech by Audrey Tang, from the transcripts of Taiwan's PDIS
        licence: CC0, the terms of that site
        documents: [GUM_speech_data]
      - source: A speech by Joseph Tiampati, from the blog of Creative Commons
        licence: CC BY 4.0, the terms of that site
        documents: [GUM_speech_school]
      - source: Textbooks from OpenStax
        licence: CC BY 4.0, the publisher's terms when GUM took them
        documents: [GUM_textbook_anthropology, GUM_textbook_cognition,
          GUM_textbook_entrepreneurship, GUM_textbook_governments, GUM_textbook_grit,
          GUM_textbook_history, GUM_textbook_labor, GUM_textbook_sociology,
          GUM_textbook_spacetime, GUM_textbook_stats]
      - source: Chapters by Xiao Ouyang and Michael Klenk of Introduction to Philosophy (Rebus)
        licence: CC BY 4.0, the terms of that series
        documents: [GUM_textbook_artwork, GUM_textbook_evoethics]
      - source: Vlogs from YouTube, which GUM's makers describe as under Creative Commons
        licence: CC BY, the only such licence that YouTube offers
        documents: [GUM_vlog_*]

steps:
  # The adapter and all heads together, on windows of text.
  - id: joint
    train: en
    data: [gum]
    calibrate_on: dev
    set:
      encoder.warm_start: false
      encoder.epochs: 6
      encoder.learning_rate: 0.0009
      encoder.word_dropout: 0.05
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
      repair.threshold: 0.45
      repair.epochs: 2
      repair.dropout: 0.35
      tree.epochs: 7
      tree.dropout: 0.3
      tree.search_share: 0.05
      arguments.epochs: 2
      arguments.dropout: 0.3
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

scores: [gum]

card:
  data: >-
    the documents of GUM (Zeldes 2017) that allow commercial use, with the relations of GDTB
    (Liu et al. 2024)
  licence: CC BY-SA 4.0
  about: >-
    A LoRA adapter for the lower ten layers of roberta-base, and the heads of the eight neural
    stages of `open-en`, which may be used commercially. It starts from no other model of discas,
    and learns from none. The base encoder is fetched on first use.
  notes: |
    Its checkpoint and its calibration come from the dev documents among those alone. It has also learnt from discas's own lexicon and example sentences (Apache-2.0), which are model-written and model-labelled. A third of its training passages were given typing errors. Their rates were counted in ELLIPSE (Crossley et al. 2023), of whose text it has seen nothing.

    GUM's licence file does not cover its conversations, speeches, textbooks and vlogs. Each of those documents was judged by the source that its metadata names, and by that source's general terms. The notices on the single pages and videos were not checked; GUM's metadata has their addresses and authors. These documents are left out:

    | Documents | Why |
    | --- | --- |
    | `GUM_essay_*`, `GUM_fiction_*`, `GUM_letter_*`, `GUM_podcast_*`, `GUM_whow_*`, `GUM_reddit_*` | GUM's licence file forbids commercial use |
    | `GUM_conversation_*`, `GUM_court_carpet` | They are from the Santa Barbara Corpus, whose licence (CC BY-ND 3.0) allows no derived work |
    | `GUM_speech_trump`, `GUM_speech_remarks` | A candidate's speech, and one at a party's dinner, need not be works of the government |
    | `GUM_speech_destiny` | Nehru's speech of 1947 may still be in copyright outside India |
    | `GUM_textbook_alamo` | Its site holds works under several licences, and its own was not established |

    The scores below are on the whole dev split, with the genres that it has never seen.
