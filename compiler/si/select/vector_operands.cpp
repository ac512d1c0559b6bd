// Makes a vector instruction's operands legal. It may read one SGPR or literal, over the constant bus. Its short form
// needs a VGPR as the second source and takes no modifiers; its long form, VOP3, takes no literal.
#include "compiler/si/select/selection.hpp"

#include <algorithm>

namespace lanewise::si::codegen {
namespace {

constexpr std::array source_slots{Slot::src0, Slot::src1, Slot::src2};

bool has_modifier(const Source& source) { return source.negate || source.absolute; }

void share_constant_bus(Selection& s, Sources& sources) {
    // A lane mask can come no other way.
    std::optional<Ref> on_bus;
    if (sources.back().ref.size == 2)
        on_bus = sources.back().ref = s.in_sgpr(sources.back().ref);
    for (Source& source : sources) {
        if (source.ref.uses_bus() && source.ref != on_bus.value_or(source.ref))
            source.ref = s.in_vgpr(source.ref);
        else if (source.ref.uses_bus())
            on_bus = source.ref;
    }
}

void avoid_long_form_with_literal(Selection& s, Opcode opcode, Sources& sources) {
    const auto literal_source = std::ranges::find_if(sources, [](const Source& each) { return each.ref.is_literal(); });
    if (literal_source == sources.end())
        return;
    const bool may_be_short = info(opcode).has_two_forms() && std::ranges::none_of(sources, has_modifier);
    if (may_be_short && sources.size() > 1) {
        sources[1].ref = s.in_vgpr(sources[1].ref);
    } else if (!may_be_short) {
        const Ref value = literal_source->ref, moved = s.in_sgpr(value);
        for (Source& source : sources)
            source.ref = source.ref == value ? moved : source.ref;
    }
}

}

void add_sources(MachineInstruction& instruction, const Sources& sources) {
    for (size_t i = 0; i < sources.size(); ++i) {
        instruction.operands.push_back({source_slots.at(i), sources[i].ref});
        instruction.base.neg |= sources[i].negate << i;
        instruction.base.abs |= sources[i].absolute << i;
    }
}

void emit_vector(Selection& s, Opcode opcode, std::optional<Opcode> swapped, Ref dst, Sources sources) {
    if (info(opcode).has(Flag::commutes))
        swapped = opcode;
    share_constant_bus(s, sources);
    if (swapped && sources[0].ref.is_vector() && !sources[1].ref.is_vector()) {
        std::swap(sources[0], sources[1]);
        opcode = *swapped;
    }
    avoid_long_form_with_literal(s, opcode, sources);

    // With a literal, a compare has only its short form, which writes VCC.
    const bool needs_vcc = info(opcode).format == Format::vopc && sources[0].ref.is_literal();
    const Ref written = needs_vcc ? s.function.make_fixed(vcc, 2) : dst;
    MachineInstruction& instruction = s.emit(opcode, {{Slot::dst, written}});
    if (info(opcode).profile[Slot::carry])
        instruction.operands.push_back({Slot::carry, s.function.make_fixed(vcc, 2)});
    add_sources(instruction, sources);
    if (needs_vcc)
        s.copy(dst, written);
}

}
