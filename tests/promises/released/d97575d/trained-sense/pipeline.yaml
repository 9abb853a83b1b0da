# Written by `discas train`.
description: 'English from raw text: nested EDUs and explicit and non-explicit relations with senses.'
language: en
reader:
  use: text
resources:
- id: encoder
  use: encoder-en
stages:
- id: tokens
  use: tokenizer
- id: sentences
  use: sentences-neural-en
- id: boundary
  use: boundary-neural-en
- id: repair
  use: repair-neural-en
- id: connective
  use: connective-neural-en
- id: arguments
  use: arguments-neural-en
- id: nonexplicit
  use: nonexplicit-neural-en
- id: sense
  use: sense-neural-en
  model: sense
writers:
- use: json
