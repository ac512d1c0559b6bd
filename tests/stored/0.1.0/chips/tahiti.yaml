# Tahiti XT, the Radeon HD 7970. docs/timing.md explains the model, and docs/validation.md lists the sources.
#
# Each value is marked as one of:
#   vendor    AMD states it
#   measured  someone measured it on hardware, or it is set to reproduce such a measurement
#   assumed   no source gives it
# Times are in engine cycles unless the name says otherwise.

clock_mhz: 925                    # vendor
compute_units: 32                 # vendor
launch_cycles: 1                  # assumed: for each wave. A description of the chip gives each queue this rate

# Occupancy
waves_per_simd: 10                # vendor
waves_per_chip: 65536             # assumed: no limit beyond that of the SIMDs
groups_per_unit: 16               # vendor: workgroups of more than one wave
vgprs: 256                        # vendor: in each SIMD
sgprs: 512                        # vendor: in each SIMD

# Issue. An instruction that is not listed takes four cycles
issue_width: 5                    # assumed: instructions in one cycle, from a description of the chip
convert_cycles: 4                 # measured: between f32 and integers. AMD says 16
fma_cycles: 4                     # measured
quarter_rate_cycles: 16           # measured: transcendentals, 32-bit integer products and the steps of a division
double_add_cycles: 8              # measured: also 64-bit comparisons, shifts and conversions
double_multiply_cycles: 16        # measured: also fma, reciprocals and roots
slow_scalar_cycles: 8             # measured: s_*_saveexec_b64 and s_setreg
taken_branch_cycles: 16           # vendor: one measurement has 20, but its author doubts it
carry_delay_cycles: 16            # measured: between an integer v_add, v_sub or a lane read and scalar arithmetic
branch_delay_cycles: 4            # measured: before a branch, if the last instruction wrote what it tests
alignment_cycles: 4               # measured: for a long instruction, a branch or its target late in a 32-byte block

# Shared memory, in each compute unit
lds_bytes: 65536                  # vendor
lds_banks: 32                     # vendor: each moves a dword in a cycle
lds_latency: 56                   # assumed
lds_write_b64_cycles: 8           # measured: the one operation that is slower than its operands imply

# The caches that compute units share
units_per_shared_cache: 4         # vendor
instruction_cache_bytes: 32768    # assumed: from a description of the chip, as are the ways of this and the next two
instruction_cache_ways: 4         # assumed
code_starts_cached: 1             # assumed: as when a kernel has run before. With 0 the first waves fetch it from DRAM
scalar_cache_bytes: 16384         # vendor
scalar_cache_ways: 4              # assumed
scalar_cache_bytes_per_cycle: 8   # measured: for all its units together, in one request. AMD says 16 for each unit
scalar_cache_latency: 30          # measured: a pointer chase takes just under 50 ns

# The texture unit and L1, in each compute unit
memory_issue_cycles: 8            # measured: between two memory instructions of one wave
memory_queue_cycles: 128          # assumed: how much work may wait for a unit before issue stops
coalesced_load_cycles: 4          # measured: one component, with each quad of lanes consecutive or at one address
load_cycles: 16                   # measured: four lanes a cycle
split_load_cycles: 18             # measured: two components, or more that are not consecutive
store_cycles: 16                  # measured: also atomics. A compare-and-swap takes twice this
texel_dwords_per_cycle: 16        # assumed: four bilinear samples of 32 bits, which is L1's 64 bytes
l1_bytes: 16384                   # vendor
l1_ways: 4                        # assumed
l1_latency: 104                   # assumed

# Each channel has a slice of L2, which moves a line in a cycle
channels: 12                      # vendor
l2_channel_bytes: 65536           # vendor
l2_ways: 16                       # assumed
l2_latency: 76                    # assumed: beyond L1

dram_gb_per_s: 264                # vendor: the peak
dram_efficiency: 0.89             # measured: the share of the peak that reads get, from STREAM's copy and add
dram_write_cost: 1.2              # measured: in reads, with turning the bus round; from the same two
dram_latency_ns: 250              # measured: beyond L2
dram_banks: 16                    # assumed: in each channel, as GDDR5 has
dram_row_bytes: 2048              # assumed
dram_row_cycle_ns: 40             # assumed: between opening two rows of a bank

# Graphics
triangles_per_cycle: 2            # assumed: set up. As many vertices are launched
pixels_per_cycle: 32              # assumed: scanned, and also written to a target of up to 64 bits
export_cycles: 8                  # assumed: for four 32-bit values of each lane, in each compute unit
