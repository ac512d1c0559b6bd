#include "isa/si/counters.hpp"

#include "isa/stage.hpp"

namespace lanewise::si {
namespace {

RegisterList registers_of(const Instruction& instruction, std::initializer_list<Slot> slots) {
    RegisterList list;
    for (const Slot slot : slots) {
        if (const RegisterRange range = registers_in(instruction, slot); range.count > 0)
            list.push_back(range);
    }
    return list;
}

Event export_event(unsigned target) {
    if (target >= export_target::first_parameter)
        return Event::parameter_export;
    return target >= export_target::position ? Event::position_export : Event::colour_export;
}

FixedList<RaisedEvent, 2> vector_memory_events(const Instruction& instruction) {
    const Event access = instruction.sampler.is_none() ? Event::buffer_access : Event::sampler_access;
    FixedList<RaisedEvent, 2> events{{access, 1, registers_written(instruction)}};
    if (info(instruction).has(Flag::stores))
        events.push_back({Event::store_data, 1, registers_of(instruction, {Slot::data})});
    return events;
}

}

FixedList<RaisedEvent, 2> events_raised(const Instruction& instruction) {
    const OpcodeInfo& row = info(instruction);
    if (is_vector_memory(row.format))
        return vector_memory_events(instruction);
    if (row.profile.immediate == Immediate::message)
        return {{Event::message}};
    if (row.format == Format::smrd) {
        const uint8_t amount = operand_dwords(instruction, Slot::dst) > 1 ? 2 : 1;
        return {{Event::scalar_load, amount, registers_written(instruction)}};
    }
    if (row.format == Format::ds && instruction.gds) {
        return {{Event::gds_access, 1, registers_written(instruction)},
                {Event::gds_data, 1, registers_of(instruction, {Slot::data, Slot::data1})}};
    }
    if (row.format == Format::ds)
        return {{Event::lds_access, 1, registers_written(instruction)}};
    if (row.format == Format::exp) {
        return {{export_event(instruction.target), 1,
                 registers_of(instruction, {Slot::src0, Slot::src1, Slot::src2, Slot::src3})}};
    }
    return {};
}

}
