description: "English from raw text, for commercial use too: all the layers of `en`."
extends: en
resources:
  - {id: encoder, model: discas:models/open-en/encoder}
stages:
  - {id: sentences, model: discas:models/open-en/sentences}
  - {id: boundary, model: discas:models/open-en/boundary}
  - {id: repair, model: discas:models/open-en/repair}
  - {id: tree, model: discas:models/open-en/tree}
  - {id: connective, model: discas:models/open-en/connective}
  - {id: arguments, model: discas:models/open-en/arguments}
  - {id: nonexplicit, model: discas:models/open-en/nonexplicit}
  - {id: sense, model: discas:models/open-en/sense}
