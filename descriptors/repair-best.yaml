description: Nested EDUs from boundaries, as the most probable well-formed bracketing.
use: discas.annotators.repair:BestRepair
