#include "driver/run/expectations.hpp"

#include "driver/graphics/pixels.hpp"
#include "driver/launch/machine.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::driver {
namespace {

uint64_t size_of_registers(Expectation& expectation, const PreparedStep& step) {
    const std::optional<unsigned> lanes = lanes_of_only_wave(step);
    if (!lanes)
        throw InputError(expectation.where,
                         "a register can be expected only of a single wave: one group of at most {} lanes", wave_size);
    expectation.lanes = *lanes;
    return uint64_t{4} * expectation.registers->count * (expectation.registers->is_vector ? *lanes : 1);
}

// A single number stands for every element.
Node as_contents(const Node& value) {
    if (!value.is_scalar())
        return value;
    Node filled = value;
    filled.kind = Node::Kind::map;
    filled.map.push_back({scalar_node("fill"), value});
    return filled;
}

NumberType apparent_register_type(const Node& contents, RegisterName registers) {
    const Node* numbers = numbers_in(contents);
    const bool lists_dwords = !registers.is_vector && numbers && numbers->list.size() == registers.count;
    const uint8_t bytes = registers.count == 2 && !lists_dwords ? 8 : 4;
    return numbers ? apparent_type(*numbers, bytes) : NumberType{.bytes = bytes};
}

void check_expectation_keys(const Node& contents) {
    Keys keys(contents_keys.begin(), contents_keys.end());
    keys.insert(keys.end(), {"tolerance", "ulps", "start"});
    contents.refuse_unknown_keys(keys);
}

void read_start_and_tolerance(Expectation& expectation, const Node& contents) {
    if (const Node* start = contents.find("start")) {
        if (!expectation.contents.type)
            throw InputError(start->where(), "'start' counts plain numbers, so it needs a 'type'");
        expectation.start = read_count(*start, 0, max_buffer_bytes) * expectation.contents.type->bytes;
    }
    const Node *relative = contents.find("tolerance"), *ulps = contents.find("ulps");
    if (relative && ulps)
        throw InputError(ulps->where(), "give either 'tolerance' or 'ulps', not both");
    if (ulps)
        expectation.tolerance = {read_tolerance(*ulps), Tolerance::Unit::ulps};
    else if (relative)
        expectation.tolerance = {read_tolerance(*relative), Tolerance::Unit::relative};
}

void check_size(Expectation& expectation, const Node& contents, uint64_t available) {
    Contents& expected = expectation.contents;
    const bool is_sized =
        contents.is_list() || contents.find("values") || contents.find("count") || contents.find("file");
    if (const uint64_t rest = available - std::min(available, expectation.start); !is_sized && expected.open_stream)
        expected.streamed_bytes = rest;
    else if (!is_sized)
        expected.bytes.resize(rest);
    const bool must_cover = contents.find("file") && !contents.find("start");
    if (expectation.start + expected.size() > available || (must_cover && expected.size() < available)) {
        const std::optional<NumberType> type = expectation.contents.type;
        const std::string values =
            type ? std::format(" ({} values of {})", expected.size() / type->bytes, type->name()) : "";
        throw InputError(expectation.where, "'{}' has {} bytes, but the expectation covers {}{}", expectation.name,
                         available, expectation.start + expected.size(), values);
    }
    if (expectation.contents.type ? expected.size() == 0 : expectation.contents.cells.empty())
        throw InputError(expectation.where, "this expects nothing of '{}'", expectation.name);
}

double allowed_error(Tolerance tolerance, double expected, NumberType type) {
    if (tolerance.unit == Tolerance::Unit::absolute || !type.is_real())
        return tolerance.amount;
    if (tolerance.unit == Tolerance::Unit::relative)
        return tolerance.amount * std::max(1.0, std::abs(expected));
    const int smallest_normal = std::ilogb(to_double(uint64_t{1} << (precision_of(type) - 1), type));
    return std::ldexp(tolerance.amount, std::max(std::ilogb(expected), smallest_normal) - precision_of(type) + 1);
}

// NaN matches NaN and 0 matches -0: hardware promises neither a NaN's bits nor, often, a zero's sign.
bool matches(uint64_t actual_bits, uint64_t expected_bits, NumberType type, Tolerance tolerance) {
    if (actual_bits == expected_bits)
        return true;
    if (type.kind == NumberType::Kind::boolean)
        return actual_bits != 0 && expected_bits != 0;
    const double actual = to_double(actual_bits, type), expected = to_double(expected_bits, type);
    if (!std::isfinite(expected))
        return std::isnan(expected) && std::isnan(actual);
    const double error =
        type.is_real() ? std::abs(actual - expected) : static_cast<double>(distance(actual_bits, expected_bits, type));
    return error <= allowed_error(tolerance, expected, type);
}

std::string place_of(const Expectation& expectation, const Buffer* buffer, uint64_t offset, NumberType type) {
    if (buffer && buffer->layout && type.bytes == 4) {
        if (const auto path = path_at(*buffer->layout, offset))
            return name_within(*buffer, *path);
    }
    if (const auto registers = expectation.registers) {
        if (registers->is_vector)
            return std::format("{} lane {}", expectation.name, offset / (uint64_t{4} * registers->count));
        if (4 * registers->count == type.bytes)
            return expectation.name;
    }
    return std::format("{}[{}]", expectation.name, offset / type.bytes);
}

// Gives `take` each part's offset and bytes.
void for_each_part(const Contents& contents, const auto& take) {
    if (!contents.open_stream)
        return take(0, contents.bytes);
    constexpr uint64_t part_bytes = 256 << 10;
    const Contents::Stream stream = contents.open_stream();
    std::string part;
    for (uint64_t first = 0; first < contents.streamed_bytes; first += part_bytes) {
        part.resize(std::min(part_bytes, contents.streamed_bytes - first));
        stream(part);
        take(first, part);
    }
}

std::optional<Failure> compare(const Expectation& expectation, const Buffer* buffer, std::string_view actual) {
    if (expectation.pixels)
        return compare_pixels(expectation, *buffer->image, actual);
    const Contents& expected = expectation.contents;
    Failure failure{expectation.where};
    const size_t count = expected.type ? expected.size() / expected.type->bytes : expected.cells.size();
    size_t wrong = 0;
    for_each_part(expected, [&](uint64_t first, std::string_view part) {
        const uint64_t start = expectation.start + first;
        if (actual.substr(start).starts_with(part))
            return;
        for (size_t i = 0, end = expected.type ? part.size() / expected.type->bytes : count; i < end; ++i) {
            const NumberType type = expected.type ? *expected.type : expected.cells[i].type;
            const uint64_t offset = expected.type ? i * type.bytes : expected.cells[i].offset;
            const uint64_t wanted = load(part, offset, type), got = load(actual, start + offset, type);
            if (!matches(got, wanted, type, expectation.tolerance.value_or(Tolerance{})) &&
                ++wrong <= Failure::most_differences) {
                failure.differences.push_back(
                    {place_of(expectation, buffer, start + offset, type), format_number(wanted, type),
                     format_number(got, type),
                     buffer ? std::optional(buffer->address + start + offset) : std::nullopt});
            }
        }
    });
    if (wrong == 0)
        return std::nullopt;
    failure.message =
        std::format("'{}' differs from what is expected in {} of {} values", expectation.name, wrong, count);
    if (expectation.tolerance)
        failure.message += std::format(", at a tolerance of {}{}", format_real(expectation.tolerance->amount),
                                       expectation.tolerance->unit == Tolerance::Unit::ulps ? " ulps" : "");
    return failure;
}

std::optional<Failure> compare_registers(const Expectation& expectation,
                                         const std::optional<sim::Registers>& registers) {
    const auto actual =
        registers ? register_bytes(*registers, *expectation.registers, expectation.lanes) : std::nullopt;
    if (!actual)
        return Failure{expectation.where, std::format("the wave left no value in {}", expectation.name)};
    return compare(expectation, nullptr, *actual);
}

}

Expectation read_expectation(const Node::Entry& entry, const PreparedJob& job) {
    Expectation expectation{entry.name(), entry.key.where()};
    if (!std::ranges::contains(job.buffers, entry.name(), &Buffer::name))
        expectation.registers = machine_of(job.target).find_registers(entry.name());
    else if (const Buffer& buffer = job.buffer(entry.name()); buffer.image)
        return read_pixel_expectation(entry, buffer, job.api);
    const Node contents = as_contents(entry.value);
    check_expectation_keys(contents);
    ContentsContext context{.name = entry.name(), .wants_cells = true, .may_stream = true};
    if (expectation.registers) {
        context.bytes = size_of_registers(expectation, job.steps.back());
        context.type = apparent_register_type(contents, *expectation.registers);
    } else {
        const Buffer& buffer = job.buffer(entry.name(), expectation.where);
        context.layout = buffer.layout ? &*buffer.layout : nullptr;
        context.type = buffer.type;
        context.bytes = buffer.size;
        context.is_buffer_expectation = true;
    }
    expectation.contents = read_contents(contents, context);
    read_start_and_tolerance(expectation, contents);
    check_size(expectation, contents, *context.bytes);
    return expectation;
}

std::vector<Failure> check_expectations(std::span<const Expectation> expectations, const PreparedJob& job,
                                        const sim::Memory& memory, const std::optional<sim::Registers>& registers) {
    std::vector<Failure> failures;
    for (const Expectation& expectation : expectations) {
        const Buffer* buffer = expectation.registers ? nullptr : &job.buffer(expectation.name);
        if (auto failure = buffer ? compare(expectation, buffer, memory.view(buffer->address))
                                  : compare_registers(expectation, registers))
            failures.push_back(std::move(*failure));
    }
    return failures;
}

std::string name_within(const Buffer& buffer, std::string_view path) {
    if (buffer.layout->children.size() == 1)
        path.remove_prefix(1 + buffer.layout->children[0].name.size());
    return buffer.name + std::string(path);
}

}
