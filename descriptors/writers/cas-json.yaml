description: UIMA CAS JSON, with its types inside.
use: discas.annotators.writers.cas_json:CasJsonWriter
