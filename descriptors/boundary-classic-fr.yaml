description: French EDU boundaries from dependencies, with a second model that finds embedded EDUs.
use: discas.annotators.boundary_classic:ClassicBoundaries
parameters:
  model: ../models/boundary-classic-fr
  markers: wordlists/markers-fr.txt
  speech_verbs: wordlists/speech-verbs-fr.txt
  classifier: {use: LogisticRegression, solver: liblinear, dual: true, tol: 0.1, C: 0.05}
  second_classifier: {use: ExtraTreesClassifier, n_estimators: 60, max_features: 0.02}
