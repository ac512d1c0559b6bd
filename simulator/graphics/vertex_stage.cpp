#include "isa/r600/abi.hpp"
#include "isa/si/abi.hpp"
#include "simulator/dispatch.hpp"
#include "simulator/engine/kernel.hpp"
#include "simulator/graphics/stage_waves.hpp"
#include "simulator/stepper.hpp"
#include "simulator/translate.hpp"
#include "support/large_bytes.hpp"

namespace lanewise::sim {
namespace {

static_assert(lanewise::si::abi::vertex_id == lanewise::r600::abi::vertex_id &&
              lanewise::si::abi::instance_id == lanewise::r600::abi::instance_id);

constexpr uint32_t one = std::bit_cast<uint32_t>(1.0F);

std::vector<uint32_t> number_by_sorting(std::vector<uint32_t>& indices) {
    std::vector<uint32_t> distinct = indices;
    std::erase(distinct, Geometry::restart);
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    for (uint32_t& index : indices) {
        if (index != Geometry::restart)
            index = uint32_t(std::ranges::lower_bound(distinct, index) - distinct.begin());
    }
    return distinct;
}

// No index but a restart is as high as `end`.
std::vector<uint32_t> number_by_table(std::vector<uint32_t>& indices, uint32_t end) {
    std::vector<uint32_t> numbers(size_t{end} + 1), distinct;
    for (const uint32_t index : indices)
        numbers[std::min(index, end)] = 1;
    distinct.reserve(std::min<size_t>(end, indices.size()));
    for (uint32_t index = 0; index < end; ++index) {
        if (std::exchange(numbers[index], uint32_t(distinct.size())) != 0)
            distinct.push_back(index);
    }
    if (distinct.size() != end) {
        numbers[end] = Geometry::restart;
        for (uint32_t& index : indices)
            index = numbers[std::min(index, end)];
    }
    return distinct;
}

// Returns each index once, in order, and makes the geometry's indices count those.
std::vector<uint32_t> take_distinct_indices(Geometry& geometry) {
    uint32_t end = 0;
    for (const uint32_t index : geometry.indices)
        end = std::max(end, index + 1); // a restart wraps round to 0
    return end <= 4 * geometry.indices.size() ? number_by_table(geometry.indices, end)
                                              : number_by_sorting(geometry.indices);
}

unsigned lanes_of(const Vertices& vertices, uint64_t number) {
    return unsigned(std::min<size_t>(wave_size, vertices.count() - number * wave_size));
}

void start_wave(const Kernel& kernel, Wave& wave, const Vertices& vertices, uint64_t number) {
    const std::vector<uint32_t>& ids = vertices.ids;
    const size_t first = number * wave_size;
    const unsigned lanes = lanes_of(vertices, number);
    Row* vertex_ids = kernel.start_row_of(wave, lanewise::si::abi::vertex_id, lowest_lanes(lanes));
    Row* instance_ids = kernel.start_row_of(wave, lanewise::si::abi::instance_id, lowest_lanes(lanes));
    constexpr unsigned stepped_vgpr = lanewise::si::abi::stepped_instance_id;
    const bool has_stepped_ids = kernel.program.target.generation == Generation::gfx6 &&
                                 !std::ranges::contains(kernel.launch.vectors, stepped_vgpr, &VectorStart::index);
    Row* stepped_ids = has_stepped_ids ? kernel.start_row_of(wave, stepped_vgpr, lowest_lanes(lanes)) : nullptr;
    auto instance = uint32_t(first / ids.size()), index = uint32_t(first % ids.size());
    for (unsigned lane = 0; lane < lanes; ++lane) {
        if (vertex_ids)
            (*vertex_ids)[lane] = ids[index];
        if (instance_ids)
            (*instance_ids)[lane] = instance;
        if (stepped_ids)
            (*stepped_ids)[lane] = instance;
        if (++index == ids.size()) {
            index = 0;
            ++instance;
        }
    }
    Files{wave.scalars.data()}.set_pair(slots::exec, lowest_lanes(lanes));
}

}

const Element& Vertices::default_for(unsigned target) {
    static constexpr Element plain{0, 0, 0, one}, size{one}, distances{};
    return target == export_target::point_size                ? size
           : target - export_target::first_clip_distances < 2 ? distances
                                                              : plain;
}

void Vertices::reset() {
    if (count() > max_vertex_bytes / sizeof(Element) / (positions + parameters))
        throw InputError({}, "the outputs of the draw's {} vertices pass the limit of {} GiB", count(),
                         max_vertex_bytes >> 30);
    values_ = std::vector<Slot>(count() * (positions + parameters));
    prefer_huge_pages(values_.data(), values_.size() * sizeof(Slot));
    targets_.assign(wave_count(), 0);
    all_targets_ = 0;
}

void Vertices::set(size_t vertex, unsigned target, const Element& value) {
    const size_t wave = vertex / wave_size;
    for (unsigned lane = 0; (targets_[wave] >> target & 1) == 0 && lane < lanes_of(*this, wave); ++lane)
        values_[index_of(wave * wave_size + lane, target)].value = default_for(target);
    targets_[wave] |= uint64_t{1} << target;
    all_targets_ |= targets_[wave];
    values_[index_of(vertex, target)].value = value;
}

void Vertices::keep_exports(uint64_t wave_number, std::span<const Export> exports) {
    const unsigned lanes = lanes_of(*this, wave_number);
    for (const Export& each : exports) {
        if (each.target >= export_target::first_parameter + parameters)
            continue;
        targets_[wave_number] |= uint64_t{1} << each.target;
        Slot* slots = &values_[index_of(wave_number * wave_size, each.target)];
        for (unsigned lane = 0; lane < lanes; ++lane) {
            for (unsigned channel = 0; channel < each.values.size(); ++channel)
                slots[lane].value[channel] = each.values[channel][lane];
        }
        for (unsigned channel = 0; channel < each.values.size(); ++channel) {
            for (const unsigned lane : EachLane{~each.lanes[channel] & lowest_lanes(lanes)})
                slots[lane].value[channel] = default_for(each.target)[channel];
        }
    }
}

void Vertices::finish() {
    for (const uint64_t targets : targets_)
        all_targets_ |= targets;
}

Result shade_vertices(const Program& program, const Launch& launch, Vertices& vertices, Memory& memory,
                      const Options& options) {
    vertices.ids = take_distinct_indices(vertices.geometry);
    vertices.per_instance = uint32_t(vertices.ids.size());
    vertices.reset();

    const Kernel kernel(program, launch, options, translate(program, launch, memory, options));
    Result result = dispatch(kernel, memory, vertices.wave_count(), [&](uint64_t number, Host& host) {
        Wave& wave = host.start({uint32_t(number)}).waves[0];
        start_wave(kernel, wave, vertices, number);
        if (!host.finish())
            return false;
        vertices.keep_exports(number, wave.exports);
        return true;
    });
    vertices.finish();
    return result;
}

void start_vertex_wave(Stepper& stepper, const Vertices& vertices, uint64_t number) {
    stepper.start({uint32_t(number)});
    start_wave(stepper.kernel(), stepper.group().waves[0], vertices, number);
}

}
