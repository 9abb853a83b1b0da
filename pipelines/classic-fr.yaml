description: Nested EDUs in parsed French, with scikit-learn models alone.
language: fr
reader: {use: conll-syntax}
stages:
  - {id: boundary, use: boundary-classic-fr}
  - {id: repair, use: repair-best, threshold: 0.45}
writers: [{use: json}]
