description: A Dutch segmenter, to be trained. See docs/new-language.md.
language: nl
reader: {use: conll-syntax}
stages:
  - {id: boundary, use: "discas.annotators.boundary_classic:ClassicBoundaries"}
  - {id: repair, use: repair-best}
writers: [{use: json}]
