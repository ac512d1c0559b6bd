# Cape Verde XT, the Radeon HD 7770. What is not here is as in pitcairn.yaml; tahiti.yaml explains the marks.
base: pitcairn

compute_units: 10                 # vendor

channels: 4                       # vendor
l2_channel_bytes: 131072          # vendor
dram_gb_per_s: 72                 # vendor

triangles_per_cycle: 1            # assumed
pixels_per_cycle: 16              # assumed
