description: An INCEpTION export of a document or a project (ZIP).
use: discas.annotators.readers.inception:InceptionReader
