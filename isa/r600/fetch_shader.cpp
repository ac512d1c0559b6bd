#include "isa/r600/fetch_shader.hpp"

#include "isa/r600/encoding.hpp"

#include <algorithm>

namespace lanewise::r600 {
namespace {

Code code_of(const Program& program, std::string_view name) {
    DecodedCode decoded = decode(program.code, program.target.generation);
    if (const auto& problem = decoded.problem)
        throw InputError(program.debug.location_of(problem->address), "at address {:#x} of the {} shader, {}",
                         problem->address, name, problem->message);
    return std::move(decoded.code);
}

void resolve_semantic(FetchInstruction& fetch, std::span<const uint8_t> semantics) {
    const unsigned semantic = fetch.dst_gpr + max_gprs * fetch.dst_relative;
    const size_t place = semantics.empty() ? semantic : std::ranges::find(semantics, semantic) - semantics.begin();
    const bool is_wanted = place < (semantics.empty() ? max_vertex_inputs : semantics.size());
    fetch.op = FetchOp::vfetch;
    fetch.dst_gpr = static_cast<uint8_t>(is_wanted ? place + 1 : 0);
    fetch.dst_relative = 0;
    if (!is_wanted)
        fetch.dst_swizzle.fill(pick::masked);
}

// `after` is what became of `before`, and its first instruction is number `first` of the joined program.
void carry_lines(const DebugInfo& from, const Code& before, std::span<const CfInstruction> after, uint32_t first,
                 DebugInfo& to) {
    const auto first_file = static_cast<uint32_t>(to.files.size());
    to.files.append_range(from.files);
    const auto carry = [&](uint32_t old_unit, uint32_t new_unit) {
        const SourceLine source = from.source_of(8 * old_unit);
        to.lines.push_back({8 * new_unit, {first_file + source.file, source.line}});
    };
    for (uint32_t position = 0; position < before.size(); ++position) {
        const CfInstruction& cf = before[position];
        carry(position, first + position);
        for (uint32_t unit = cf.address; unit < cf.address_of(cf.groups.size() + cf.fetches.size()) / 8; ++unit)
            carry(unit, after[position].address + unit - cf.address);
    }
}

}

Program with_fetch_shader(const Program& vertex_shader, const Program& fetch_shader,
                          std::span<const uint8_t> semantics) {
    const Code caller = code_of(vertex_shader, "vertex"), callee = code_of(fetch_shader, "fetch");
    if (!std::ranges::contains(caller, CfOp::call_fs, &CfInstruction::op))
        throw InputError({}, "the vertex shader has no CALL_FS, so the fetch shader would never run");
    if (!std::ranges::contains(callee, CfOp::return_, &CfInstruction::op))
        throw InputError({}, "the fetch shader has no RETURN");

    const auto entry = static_cast<uint32_t>(caller.size());
    Code code = caller;
    for (CfInstruction& cf : code) {
        if (cf.op == CfOp::call_fs)
            std::tie(cf.op, cf.address) = std::pair(CfOp::call, entry);
    }
    for (CfInstruction cf : callee) {
        cf.address += info(cf.op).flag == CfInfo::has_target ? entry : 0;
        for (FetchInstruction& fetch : cf.fetches) {
            if (fetch.op == FetchOp::semfetch)
                resolve_semantic(fetch, semantics);
        }
        code.push_back(std::move(cf));
    }
    lay_out(code);

    Program joined{.target = vertex_shader.target,
                   .code = encode(code, vertex_shader.target.generation),
                   .header = vertex_shader.header,
                   .debug = {.labels = {{8 * entry, "fetch_shader"}}}};
    if (joined.header.stack_entries == 0U) // Mesa's driver declares none for the call
        joined.header.stack_entries = 1;
    carry_lines(vertex_shader.debug, caller, code, 0, joined.debug);
    carry_lines(fetch_shader.debug, callee, std::span(code).subspan(entry), entry, joined.debug);
    std::ranges::sort(joined.debug.lines, {}, &DebugInfo::Line::address);
    return joined;
}

}
