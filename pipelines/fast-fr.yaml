description: "French from raw text, fast and with no download: all the layers of `fr`."
language: fr
reader: {use: text}
resources:
  - {id: encoder, use: encoder-fast-fr, layout: true}
stages:
  - {id: tokens, use: tokenizer, layout: true}
  - {id: sentences, use: sentences-neural-fr, model: discas:models/fast-fr/sentences, epochs: 0}
  - {id: boundary, use: boundary-neural-fr, model: discas:models/fast-fr/boundary, epochs: 0}
  - {id: repair, use: repair-neural-fr, model: discas:models/fast-fr/repair, epochs: 0}
  - {id: links, use: links-neural-fr, model: discas:models/fast-fr/links, epochs: 0}
  - id: connective
    use: connective-neural-fr
    model: discas:models/fast-fr/connective
    epochs: 0
    marked_texts: discas:descriptors/wordlists/connective-uses-fr.tsv
  - {id: arguments, use: arguments-neural-fr, model: discas:models/fast-fr/arguments, epochs: 0}
  - {id: nonexplicit, use: nonexplicit-neural-fr, model: discas:models/fast-fr/nonexplicit, epochs: 0, beside_altlex: false}
  - {id: sense, use: sense-neural-fr, model: discas:models/fast-fr/sense, epochs: 0}
writers: [{use: json}]
