description: Nested EDUs in parsed English, as published by Afantenos et al. (2010).
language: en
reader: {use: conll-syntax}
stages:
  - {id: chunks, use: chunker}
  - {id: boundary, use: boundary-maxent-en}
  - {id: repair, use: repair}
writers: [{use: json}]
