description: "en as release 0.1 had it, to reproduce a study."
language: en
reader: {use: text}
resources:
  - {id: encoder, use: encoder-en, model: discas:models/en-0.1/encoder}
stages:
  - {id: tokens, use: tokenizer}
  - {id: sentences, use: sentences-neural-en, model: discas:models/en-0.1/sentences}
  - {id: boundary, use: boundary-neural-en, model: discas:models/en-0.1/boundary}
  - {id: repair, use: repair-neural-en, model: discas:models/en-0.1/repair}
  - {id: connective, use: connective-neural-en, model: discas:models/en-0.1/connective}
  - {id: arguments, use: arguments-neural-en, model: discas:models/en-0.1/arguments}
  - {id: nonexplicit, use: nonexplicit-neural-en, model: discas:models/en-0.1/nonexplicit}
  - {id: sense, use: sense-neural-en, model: discas:models/en-0.1/sense}
writers: [{use: json}]
