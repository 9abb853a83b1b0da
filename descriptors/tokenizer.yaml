description: Tokens by rule, as GUM has them for English and ANNODIS for French.
use: discas.annotators.tokenizer:Tokenizer
