description: "French from raw text: nested EDUs, and the SDRT links between them."
language: fr
reader: {use: text}
resources:
  - {id: encoder, use: encoder-fr, layout: true}
stages:
  - {id: tokens, use: tokenizer, layout: true}
  - {id: sentences, use: sentences-neural-fr}
  - {id: boundary, use: boundary-neural-fr}
  - {id: repair, use: repair-neural-fr}
  - {id: links, use: links-neural-fr}
writers: [{use: json}]
