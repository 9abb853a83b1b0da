description: UIMA CAS JSON; keeps every layer.
use: discas.annotators.readers.cas_json:CasJsonReader
