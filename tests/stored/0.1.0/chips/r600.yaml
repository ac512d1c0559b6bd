# R600, the Radeon HD 2900 XT. What is not here is assumed to be as in cypress.yaml, which also explains the marks.
# No measurement of this chip was found. Its texture units and L1 serve all SIMDs; here each SIMD has a quarter of them.
base: cypress

clock_mhz: 742                    # vendor
compute_units: 4                  # vendor
waves_per_chip: 192               # vendor: Mesa's driver shares out as many among the stages
waves_per_simd: 48                # assumed: a quarter of those

l2_channel_bytes: 32768           # vendor: 256 KiB in all
dram_gb_per_s: 105.6              # vendor

pixels_per_cycle: 16              # vendor
