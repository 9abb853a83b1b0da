description: French EDU boundaries, by the four-class MaxEnt of Afantenos et al. (2010).
use: discas.annotators.boundary_maxent:MaxEntBoundaries
parameters:
  model: ../models/boundary-maxent-fr
  markers: wordlists/markers-fr.txt
  speech_verbs: wordlists/speech-verbs-fr.txt
