description: UIMA XMI and one TypeSystem.xml, ready for INCEpTION.
use: discas.annotators.writers.xmi:XmiWriter
