description: Sentences from punctuation and blank lines, with no model.
use: discas.annotators.sentences_rules:RuleSentences
