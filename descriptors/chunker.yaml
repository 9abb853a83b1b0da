description: Nested chunks and NP, VP and PP projections, from Universal Dependencies in any language.
use: discas.annotators.chunker:Chunker
