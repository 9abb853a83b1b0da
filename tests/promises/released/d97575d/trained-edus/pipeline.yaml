# Written by `discas train`.
description: 'English from raw text: nested EDUs and explicit and non-explicit relations with senses.'
language: en
reader:
  use: text
resources:
- id: encoder
  use: encoder-en
  model: encoder
stages:
- id: tokens
  use: tokenizer
- id: sentences
  use: sentences-neural-en
  model: sentences
- id: boundary
  use: boundary-neural-en
  model: boundary
- id: repair
  use: repair-neural-en
  model: repair
- id: connective
  use: connective-neural-en
- id: arguments
  use: arguments-neural-en
- id: nonexplicit
  use: nonexplicit-neural-en
- id: sense
  use: sense-neural-en
writers:
- use: json
