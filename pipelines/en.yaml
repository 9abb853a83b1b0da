description: "English from raw text: nested EDUs, relations with their senses, and the RST tree."
language: en
reader: {use: text}
resources:
  - {id: encoder, use: encoder-en, layout: true}
stages:
  - {id: tokens, use: tokenizer, layout: true}
  - {id: sentences, use: sentences-neural-en}
  - {id: boundary, use: boundary-neural-en}
  - {id: repair, use: repair-neural-en, threshold: 0.45}
  - {id: tree, use: tree-neural-en}
  - {id: connective, use: connective-neural-en}
  - {id: arguments, use: arguments-neural-en}
  - {id: nonexplicit, use: nonexplicit-neural-en, beside_altlex: false}
  - {id: sense, use: sense-neural-en}
writers: [{use: json}]
