description: UIMA XMI with its TypeSystem.xml; keeps every layer.
use: discas.annotators.readers.xmi:XmiReader
