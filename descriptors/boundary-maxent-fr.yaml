description: French EDU boundaries, by the four-class MaxEnt of Afantenos et al. (2010).
use: discas.annotators.boundary_maxent:MaxEntBoundaries
parameters:
  model: ../models/boundary-maxent-fr
  markers: wordlists/markers-fr.txt
  speech_verbs: wordlists/speech-verbs-fr.txt
  classifier:
    use: LogisticRegression
    C: 0.05
    solver: newton-cg
    tol: 0.001
    # On a small corpus, the classifier otherwise finds too few boundaries.
    class_weight: {left: 2, right: 2, both: 2}
