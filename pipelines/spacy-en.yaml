description: English from raw text, parsed by spaCy and then analysed as by classic-en.
language: en
reader: {use: text}
stages:
  - {id: syntax, use: syntax-spacy-en}
  - {id: boundary, use: boundary-classic-en}
  - {id: repair, use: repair-best}
  - {id: connective, use: connective-classic-en}
  - {id: arguments, use: arguments-classic-en}
  - {id: nonexplicit, use: nonexplicit-classic-en}
  - {id: sense, use: sense-classic-en}
writers: [{use: json}]
