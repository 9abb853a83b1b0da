description: "English from raw text, fast and with no download: all the layers of `en`."
language: en
reader: {use: text}
resources:
  - {id: encoder, use: encoder-fast-en, layout: true}
stages:
  - {id: tokens, use: tokenizer, layout: true}
  - {id: sentences, use: sentences-neural-en, model: discas:models/fast-en/sentences, epochs: 0}
  - {id: boundary, use: boundary-neural-en, model: discas:models/fast-en/boundary, epochs: 0}
  - {id: repair, use: repair-neural-en, model: discas:models/fast-en/repair, epochs: 0}
  - {id: tree, use: tree-neural-en, model: discas:models/fast-en/tree, epochs: 0}
  - {id: connective, use: connective-neural-en, model: discas:models/fast-en/connective, epochs: 0}
  - {id: arguments, use: arguments-neural-en, model: discas:models/fast-en/arguments, epochs: 0, tree_evidence: false}
  - {id: nonexplicit, use: nonexplicit-neural-en, model: discas:models/fast-en/nonexplicit, epochs: 0, tree_evidence: false, beside_altlex: false}
  - {id: sense, use: sense-neural-en, model: discas:models/fast-en/sense, epochs: 0}
writers: [{use: json}]
