description: The JSON that discas writes (.json).
use: discas.annotators.readers.json:JsonReader
