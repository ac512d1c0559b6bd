# Cayman XT, the Radeon HD 6970. What is not here is assumed to be as in cypress.yaml, which also explains the marks.
base: cypress

clock_mhz: 880                    # vendor
compute_units: 24                 # vendor
waves_per_chip: 512               # assumed

dram_gb_per_s: 176                # vendor
dram_efficiency: 0.78             # measured: clpeak reads 131 GB/s, hardly more than on Cypress

triangles_per_cycle: 2            # assumed: it has two geometry engines
