description: The same as rs3, named for the tools of eRST.
use: discas.annotators.writers.edus:Rs4Writer
