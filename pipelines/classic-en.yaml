description: Nested EDUs and all discourse relations in parsed English, with scikit-learn models alone.
language: en
reader: {use: conll-syntax}
stages:
  - {id: boundary, use: boundary-classic-en}
  - {id: repair, use: repair-best}
  - {id: connective, use: connective-classic-en}
  - {id: arguments, use: arguments-classic-en}
  - {id: nonexplicit, use: nonexplicit-classic-en}
  - {id: sense, use: sense-classic-en}
writers: [{use: json}]
