description: Nested EDUs from boundaries, by the two repair passes of Afantenos et al. (2010).
use: discas.annotators.repair:TwoPassRepair
