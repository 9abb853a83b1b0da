# Written by `discas train`.
description: Nested EDUs and all discourse relations in parsed English, with scikit-learn models alone.
language: en
reader:
  use: conll-syntax
stages:
- id: boundary
  use: boundary-classic-en
  model: boundary
- id: repair
  use: repair-best
- id: connective
  use: connective-classic-en
  model: connective
- id: arguments
  use: arguments-classic-en
  model: arguments
- id: nonexplicit
  use: nonexplicit-classic-en
  model: nonexplicit
- id: sense
  use: sense-classic-en
  model: sense
writers:
- use: json
