# RV770, the Radeon HD 4870. What is not here is assumed to be as in cypress.yaml, which also explains the marks.
# No measurement of this chip was found.
base: cypress

clock_mhz: 750                    # vendor
compute_units: 10                 # vendor
waves_per_chip: 248               # vendor: Mesa's driver shares out as many among the stages

l1_bytes: 16384                   # assumed
channels: 4                       # assumed: of 64 bits each
dram_gb_per_s: 115.2              # vendor

pixels_per_cycle: 16              # vendor
