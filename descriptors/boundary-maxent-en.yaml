description: English EDU boundaries, by the four-class MaxEnt of Afantenos et al. (2010).
use: discas.annotators.boundary_maxent:MaxEntBoundaries
parameters:
  model: ../models/boundary-maxent-en
  markers: wordlists/markers-en.txt
  speech_verbs: wordlists/speech-verbs-en.txt
