description: Nested EDUs in parsed French, as published by Afantenos et al. (2010).
language: fr
reader: {use: conll-syntax}
stages:
  - {id: chunks, use: chunker}
  - {id: boundary, use: boundary-maxent-fr}
  - {id: repair, use: repair}
writers: [{use: json}]
