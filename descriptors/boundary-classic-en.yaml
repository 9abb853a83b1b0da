description: English EDU boundaries from dependencies, with a second model that finds embedded EDUs.
use: discas.annotators.boundary_classic:ClassicBoundaries
parameters:
  model: ../models/boundary-classic-en
  markers: wordlists/markers-en.txt
  speech_verbs: wordlists/speech-verbs-en.txt
