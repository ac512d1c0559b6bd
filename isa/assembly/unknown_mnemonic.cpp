#include "isa/assembly/unknown_mnemonic.hpp"

#include "isa/r600/assembler/instruction_syntax.hpp"
#include "isa/si/opcodes.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lanewise::assembly {
namespace {

struct Machine {
    std::string_view name;
    std::string_view usual_target;
    std::vector<std::string_view> mnemonics;
};

Machine si_machine() {
    Machine machine{"gfx6", "tahiti"};
    for (const si::OpcodeInfo& row : si::table::rows)
        machine.mnemonics.emplace_back(row.mnemonic);
    return machine;
}

Machine r600_machine() {
    using namespace r600;
    Machine machine{"R600", "cypress"};
    for (const Names names : {mnemonics<table::alu>(), mnemonics<table::fetch>(), mnemonics<table::control_flow>()})
        machine.mnemonics.append_range(names);
    return machine;
}

}

void refuse_mnemonic(const Location& where, std::string_view written, Generation generation) {
    const bool is_si = generation == Generation::gfx6;
    const Machine own = is_si ? si_machine() : r600_machine(), other = is_si ? r600_machine() : si_machine();
    const auto is_written = [&](std::string_view name) { return lower_case(name) == lower_case(written); };
    if (std::ranges::any_of(other.mnemonics, is_written))
        throw InputError(where,
                         "{} has no instruction '{}', but {} has; for that, give --target {} or a job's `target`",
                         own.name, written, other.name, other.usual_target);
    throw InputError(where, "{} has no instruction '{}'; did you mean '{}'?", own.name, written,
                     nearest_name(written, own.mnemonics));
}

}
