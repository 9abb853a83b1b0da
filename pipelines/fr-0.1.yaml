description: "fr as release 0.1 had it, to reproduce a study."
language: fr
reader: {use: text}
resources:
  - {id: encoder, use: encoder-fr, model: discas:models/fr-0.1/encoder}
stages:
  - {id: tokens, use: tokenizer}
  - {id: sentences, use: sentences-neural-fr, model: discas:models/fr-0.1/sentences}
  - {id: boundary, use: boundary-neural-fr, model: discas:models/fr-0.1/boundary}
  - id: repair
    use: repair-neural-fr
    model: discas:models/fr-0.1/repair
    threshold: 0.2
    aside_threshold: 1
writers: [{use: json}]
