#include "simulator/engine/kernel.hpp"

namespace lanewise::sim {

uint64_t Context::step_of(const Op& op) const {
    return steps_at_zero - budget - kernel.translation.entries[op.position].length;
}

std::string Context::name(const Op& op) const { return kernel.translation.code->name(op.position); }
bool Context::is_checking() const { return kernel.options.check != CheckLevel::none; }

void Context::wait_for_earlier_groups() {
    if (turn && turn->is_shared()) {
        host.read_as_zero(false);
        turn->wait_for_earlier_groups();
    }
}

Finding* Context::report(const Op& op, Rule rule, LaneMask lanes, Severity severity,
                         std::optional<uint32_t> cause_address) {
    if (wave->status != WaveStatus::stopped && !kernel.options.reports(rule))
        return nullptr;
    const uint32_t address = kernel.translation.entries[op.position].address;
    Finding* finding =
        tally.findings.note({rule, severity, address, cause_address, group->id, group->current, step_of(op), lanes});
    if (finding && lanes != 0 && kernel.program.header.stage == Stage::fragment) {
        const unsigned lane = first_lane(lanes);
        const auto [x, row] = group->shadow.quads[lane / 4];
        finding->pixel = {uint16_t(x + lane % 2), uint16_t(row + lane / 2 % 2)};
    }
    return finding;
}

void Context::stop(const Op& op, Rule rule, std::string message, std::string fix) {
    wave->status = WaveStatus::stopped;
    wave->position = op.position;
    if (Finding* finding = report(op, rule, Files{wave->scalars.data()}.exec())) {
        finding->message = std::move(message);
        finding->fix = std::move(fix);
    }
}

void Context::refuse(const Op& op, std::string_view what) const {
    const Location where = kernel.program.debug.location_of(kernel.translation.entries[op.position].address);
    throw InputError(where, "{} is not simulated, so {} cannot run", what, name(op));
}

void Context::report_no_buffer(const Op& op, LaneMask lanes, uint64_t address) {
    if (Finding* finding = report(op, Rule::out_of_range, lanes)) {
        finding->message = std::format("{} accesses address {:#x}, which is in no buffer: it is {}", name(op), address,
                                       space.describe(address));
        finding->fix = "check the index, and the descriptor or pointer that it is added to";
    }
}

void Context::report_no_format(const Op& op, LaneMask lanes) {
    if (Finding* finding = is_checking() && lanes != 0 ? report(op, Rule::out_of_range, lanes) : nullptr) {
        finding->message = std::format("{} has no valid data format, so the hardware reaches no memory", name(op));
        finding->fix = "check the data and number formats of the instruction or its descriptor";
    }
}

void Context::report_past_buffer(const Op& op, LaneMask lanes, uint32_t offset, uint32_t size, bool writes) {
    if (Finding* finding = is_checking() ? report(op, Rule::out_of_range, lanes, Severity::warning) : nullptr) {
        finding->message = std::format("{} accesses offset {}, past the end of a buffer of size {}, so the hardware {}",
                                       name(op), offset, size, writes ? "writes nothing" : "reads zero");
        finding->fix = "check the index, or make the buffer larger";
    }
}

}
