# Cypress XT, the Radeon HD 5870. docs/timing.md explains the model, and docs/validation.md lists the sources.
#
# Each value is marked as one of:
#   vendor    AMD states it, in a document or in its driver
#   measured  someone measured it on hardware, or it is set to reproduce such a measurement
#   assumed   no source gives it
# Times are in engine cycles unless the name says otherwise.

clock_mhz: 850                    # vendor
compute_units: 20                 # vendor: SIMD engines
launch_cycles: 4.5                # measured: for each wave, taking it to be what holds a float copy to 96 GB/s

# Occupancy
waves_per_simd: 32                # vendor
waves_per_chip: 496               # vendor
groups_per_unit: 8                # vendor
gprs: 248                         # vendor: in each SIMD, after the clause temporaries
stack_entries: 512                # vendor: in each SIMD, as Mesa's driver sets it for compute

clause_switch_cycles: 40          # vendor: between two clauses of one wave

# Shared memory, in each SIMD
lds_bytes: 32768                  # vendor
lds_banks: 32                     # vendor: each moves a dword in a cycle

constant_cache_bytes: 49152       # vendor: for the whole chip
constant_cache_ways: 6            # assumed

# The texture unit and L1, in each SIMD. It takes four lanes a cycle, whatever their addresses
memory_queue_cycles: 128          # assumed: how much work may wait for a unit before clauses stop starting
coalesced_load_cycles: 16         # vendor
load_cycles: 16                   # vendor
split_load_cycles: 16             # vendor
texel_dwords_per_cycle: 16        # assumed: four bilinear samples of 32 bits, which is L1's 64 bytes
l1_bytes: 8192                    # vendor
l1_ways: 16                       # assumed
l1_latency: 76                    # measured: a pointer chase takes a little over 200 ns, with its clause switches

# Writes pass by L1 and L2, which are only read
coalesced_store_cycles: 4         # vendor
store_cycles: 8                   # vendor
write_cache_channel_bytes: 4096   # assumed: it combines writes
complete_path_cycles: 2.9         # measured: for each dword in a channel, from a float copy at 18 GB/s

# Each channel has a slice of L2, which moves a line in a cycle
channels: 8                       # vendor
l2_channel_bytes: 65536           # vendor
l2_ways: 16                       # assumed
l2_latency: 42                    # measured: about 50 ns beyond L1

dram_gb_per_s: 153.6              # vendor: the peak
dram_efficiency: 0.89             # assumed: as on Tahiti
dram_write_cost: 1.2              # assumed: as on Tahiti
dram_latency_ns: 250              # measured: beyond L2
dram_banks: 16                    # vendor: in each channel
dram_row_bytes: 2048              # assumed
dram_row_cycle_ns: 40             # assumed: between opening two rows of a bank

# Graphics
triangles_per_cycle: 1            # assumed: set up. As many vertices are launched
pixels_per_cycle: 32              # assumed: scanned, and also written to a target of up to 64 bits
export_cycles: 8                  # assumed: for four 32-bit values of each lane, in each SIMD
