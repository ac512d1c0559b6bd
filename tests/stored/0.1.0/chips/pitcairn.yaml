# Pitcairn XT, the Radeon HD 7870. What is not here is as in tahiti.yaml, which also explains the marks.
base: tahiti

clock_mhz: 1000                   # vendor
compute_units: 20                 # vendor

fma_cycles: 16                    # measured: AMD says 64
double_add_cycles: 32             # measured
double_multiply_cycles: 64        # measured

channels: 8                       # vendor
dram_gb_per_s: 153.6              # vendor
