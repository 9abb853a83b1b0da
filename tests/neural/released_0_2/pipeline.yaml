# Written by `discas train`.
description: 'French from raw text, fast and with no download: all the layers of `fr`.'
language: fr
reader:
  use: text
resources:
- id: encoder
  use: encoder-fast-fr
  layout: true
  model: encoder
stages:
- id: tokens
  use: tokenizer
  layout: true
- id: sentences
  use: sentences-neural-fr
  model: sentences
  epochs: 0
- id: boundary
  use: boundary-neural-fr
  model: boundary
  epochs: 0
- id: repair
  use: repair-neural-fr
  model: repair
  epochs: 0
- id: links
  use: links-neural-fr
  model: links
  epochs: 0
- id: connective
  use: connective-neural-fr
  model: connective
  epochs: 0
  marked_texts: /an/earlier/install/descriptors/wordlists/connective-uses-fr.tsv
- id: arguments
  use: arguments-neural-fr
  model: arguments
  epochs: 0
- id: nonexplicit
  use: nonexplicit-neural-fr
  model: nonexplicit
  epochs: 0
  beside_altlex: false
- id: sense
  use: sense-neural-fr
  model: sense
  epochs: 0
writers:
- use: json
