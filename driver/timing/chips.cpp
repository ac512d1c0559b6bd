#include "driver/timing/chips.hpp"

#include "driver/data/numbers.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::driver {
namespace {

using sim::timing::Chip;

struct ChipFile {
    std::string_view name;
    std::span<const unsigned char> text;
};

constexpr unsigned char tahiti_yaml[] = {
#embed "../../chips/tahiti.yaml"
};
constexpr unsigned char pitcairn_yaml[] = {
#embed "../../chips/pitcairn.yaml"
};
constexpr unsigned char verde_yaml[] = {
#embed "../../chips/verde.yaml"
};
constexpr unsigned char r600_yaml[] = {
#embed "../../chips/r600.yaml"
};
constexpr unsigned char rv770_yaml[] = {
#embed "../../chips/rv770.yaml"
};
constexpr unsigned char cypress_yaml[] = {
#embed "../../chips/cypress.yaml"
};
constexpr unsigned char cayman_yaml[] = {
#embed "../../chips/cayman.yaml"
};

constexpr ChipFile chip_files[] = {{"tahiti", tahiti_yaml}, {"pitcairn", pitcairn_yaml}, {"verde", verde_yaml},
                                   {"r600", r600_yaml},     {"rv770", rv770_yaml},       {"cypress", cypress_yaml},
                                   {"cayman", cayman_yaml}};

enum Trait : uint8_t { si = 1, r600 = 2, both = si | r600, power_of_two = 4 };

// Only one of the two members is set.
struct Parameter {
    std::string_view name;
    uint32_t Chip::* count;
    double Chip::* real;
    double min;
    double max;
    unsigned traits;
};

constexpr double slow = 4096;     // cycles, for one operation
constexpr double late = 100'000;  // for a latency
constexpr double large = 4 << 20; // bytes, for one cache

// clang-format off
#define COUNT(name, min, max, traits) {#name, &Chip::name, nullptr, min, max, traits}
#define REAL(name, min, max, traits) {#name, nullptr, &Chip::name, min, max, traits}
constexpr Parameter parameters[] = {
    REAL(clock_mhz, 1, 100'000, both),
    COUNT(compute_units, 1, 256, both),
    REAL(launch_cycles, 0, slow, both),
    COUNT(waves_per_simd, 1, 63, both),
    COUNT(waves_per_chip, 1, 65536, both),
    COUNT(groups_per_unit, 1, 256, both),
    COUNT(vgprs, 4, 16384, si),
    COUNT(sgprs, 8, 16384, si),
    COUNT(gprs, 1, 16384, r600),
    COUNT(stack_entries, 1, 16384, r600),
    COUNT(issue_width, 1, 6, si),
    COUNT(convert_cycles, 4, slow, si),
    COUNT(fma_cycles, 4, slow, si),
    COUNT(quarter_rate_cycles, 4, slow, si),
    COUNT(double_add_cycles, 4, slow, si),
    COUNT(double_multiply_cycles, 4, slow, si),
    COUNT(slow_scalar_cycles, 4, slow, si),
    COUNT(taken_branch_cycles, 4, slow, si),
    COUNT(carry_delay_cycles, 0, slow, si),
    COUNT(branch_delay_cycles, 0, slow, si),
    COUNT(alignment_cycles, 0, slow, si),
    COUNT(clause_switch_cycles, 0, slow, r600),
    COUNT(lds_bytes, 256, large, both),
    COUNT(lds_banks, 2, 64, both | power_of_two),
    COUNT(lds_latency, 0, late, si),
    COUNT(lds_write_b64_cycles, 1, slow, si),
    COUNT(units_per_shared_cache, 1, 256, si),
    COUNT(instruction_cache_bytes, 64, large, si),
    COUNT(instruction_cache_ways, 1, 128, si),
    COUNT(code_starts_cached, 0, 1, si),
    COUNT(scalar_cache_bytes, 64, large, si),
    COUNT(scalar_cache_ways, 1, 128, si),
    COUNT(scalar_cache_bytes_per_cycle, 1, 64, si),
    COUNT(scalar_cache_latency, 0, late, si),
    COUNT(constant_cache_bytes, 64, large, r600),
    COUNT(constant_cache_ways, 1, 128, r600),
    COUNT(memory_issue_cycles, 4, slow, si),
    COUNT(memory_queue_cycles, 0, late, both),
    COUNT(coalesced_load_cycles, 1, slow, both),
    COUNT(load_cycles, 1, slow, both),
    COUNT(split_load_cycles, 1, slow, both),
    COUNT(coalesced_store_cycles, 1, slow, r600),
    COUNT(store_cycles, 1, slow, both),
    COUNT(texel_dwords_per_cycle, 1, 1024, both),
    COUNT(l1_bytes, 64, large, both),
    COUNT(l1_ways, 1, 128, both),
    COUNT(l1_latency, 0, late, both),
    COUNT(channels, 1, 64, both),
    COUNT(l2_channel_bytes, 64, large, both),
    COUNT(l2_ways, 1, 128, both),
    COUNT(l2_latency, 0, late, both),
    COUNT(write_cache_channel_bytes, 64, large, r600),
    REAL(complete_path_cycles, 0, slow, r600),
    REAL(dram_gb_per_s, 1, 1e6, both),
    REAL(dram_efficiency, 0.01, 1, both),
    REAL(dram_write_cost, 0.01, 100, both),
    REAL(dram_latency_ns, 0, late, both),
    COUNT(dram_banks, 1, 64, both | power_of_two),
    COUNT(dram_row_bytes, 256, 65536, both | power_of_two),
    REAL(dram_row_cycle_ns, 0, slow, both),
    REAL(triangles_per_cycle, 0.01, 64, both),
    REAL(pixels_per_cycle, 0.01, 4096, both),
    COUNT(export_cycles, 2, slow, both),
};
// clang-format on

struct CacheShape {
    std::string_view bytes_name;
    std::string_view ways_name;
    uint32_t bytes;
    uint32_t ways;
};

const Parameter& parameter_for(const Node& key, const Chip& chip) {
    const unsigned machine = chip.generation == Generation::gfx6 ? si : r600;
    std::vector<std::string_view> names{"base"};
    for (const Parameter& parameter : parameters) {
        if (parameter.name == key.scalar && (parameter.traits & machine) == 0)
            throw InputError(key.where(), "'{}' is a parameter of {} chips only", key.scalar,
                             machine == si ? "R600" : "Southern Islands");
        if (parameter.name == key.scalar)
            return parameter;
        if ((parameter.traits & machine) != 0)
            names.push_back(parameter.name);
    }
    fail_unknown(key.where(), "chip parameter", key.scalar, names);
}

void set_parameter(Chip& chip, const Node::Entry& entry) {
    const Parameter& parameter = parameter_for(entry.key, chip);
    const double value = read_real(entry.value);
    const bool is_in_range = value >= parameter.min && value <= parameter.max;
    const bool is_power = (parameter.traits & power_of_two) != 0;
    if (!is_in_range || (parameter.count && value != static_cast<uint32_t>(value)) ||
        (is_power && !std::has_single_bit(static_cast<uint32_t>(value))))
        throw InputError(entry.value.where(), "'{}' must be {} from {} to {}, not {}", parameter.name,
                         is_power          ? "a power of two"
                         : parameter.count ? "a whole number"
                                           : "a number",
                         format_real(parameter.min), format_real(parameter.max), entry.value.scalar);
    if (parameter.count)
        chip.*parameter.count = static_cast<uint32_t>(value);
    else
        chip.*parameter.real = value;
}

void apply(Chip& chip, const Node& values, bool is_built_in = false);

Chip built_in_chip(const Target& target) {
    Chip chip{.generation = target.generation};
    const ChipFile& file = *std::ranges::find(chip_files, target.name, &ChipFile::name);
    apply(chip, parse_document(std::string(std::from_range, file.text), std::format("chips/{}.yaml", file.name)), true);
    chip.generation = target.generation;
    chip.name = target.name;
    return chip;
}

// Our own files may start from another generation's values.
void apply(Chip& chip, const Node& values, bool is_built_in) {
    const auto entries = values.entries("chip parameters, such as 'compute_units: 8'");
    if (const Node* name = values.find("base")) {
        const Target base = find_target(name->text("a chip's name"), name->where());
        if (base.generation != chip.generation && !is_built_in)
            throw InputError(name->where(), "{} cannot run code for {}; give `--target {}`", base.name, chip.name,
                             base.name);
        chip = built_in_chip(base);
    }
    for (const Node::Entry& entry : entries) {
        if (entry.name() != "base")
            set_parameter(chip, entry);
    }
}

void check_caches(const Chip& chip, const Location& where) {
    const CacheShape caches[] = {
        {"instruction_cache_bytes", "instruction_cache_ways", chip.instruction_cache_bytes,
         chip.instruction_cache_ways},
        {"scalar_cache_bytes", "scalar_cache_ways", chip.scalar_cache_bytes, chip.scalar_cache_ways},
        {"constant_cache_bytes", "constant_cache_ways", chip.constant_cache_bytes, chip.constant_cache_ways},
        {"l1_bytes", "l1_ways", chip.l1_bytes, chip.l1_ways},
        {"l2_channel_bytes", "l2_ways", chip.l2_channel_bytes, chip.l2_ways},
        {"write_cache_channel_bytes", "l2_ways", chip.write_cache_channel_bytes, chip.l2_ways}};
    for (const CacheShape& cache : caches) {
        const uint32_t set_bytes = cache.ways * sim::timing::line_bytes;
        if (cache.bytes != 0 && (cache.bytes % set_bytes != 0 || !std::has_single_bit(cache.bytes / set_bytes)))
            throw InputError(where, "'{}' is {}, but with '{}' at {} it must be {} times a power of two",
                             cache.bytes_name, cache.bytes, cache.ways_name, cache.ways, set_bytes);
    }
}

}

Chip chip_for(const Target& target, std::span<const Node> changes) {
    Chip chip = built_in_chip(target);
    Location where;
    for (const Node& change : changes) {
        const Node values = change.is_scalar() ? read_document(change.scalar) : change;
        apply(chip, values);
        where = values.where();
        if (values.map.size() > (values.find("base") ? 1 : 0) && !chip.name.starts_with("a changed"))
            chip.name = "a changed " + chip.name;
    }
    check_caches(chip, where);
    return chip;
}

Chip chip_for(const PreparedJob& job, std::vector<Node> changes) {
    changes.insert(changes.begin(), job.job.machine);
    return chip_for(job.target, changes);
}

}
