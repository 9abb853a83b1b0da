description: French from raw text, parsed by Stanza and then analysed as by classic-fr.
language: fr
reader: {use: text}
stages:
  - {id: syntax, use: syntax-stanza-fr}
  - {id: boundary, use: boundary-classic-fr}
  - {id: repair, use: repair-best, threshold: 0.45}
writers: [{use: json}]
