description: French from raw text, parsed by spaCy and then analysed as by classic-fr.
language: fr
reader: {use: text}
stages:
  - {id: syntax, use: syntax-spacy-fr}
  - {id: boundary, use: boundary-classic-fr}
  - {id: repair, use: repair-best, threshold: 0.45}
writers: [{use: json}]
