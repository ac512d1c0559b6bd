#pragma once

#include "driver/launch/dispatch.hpp"
#include "driver/prepare/preparation.hpp"

namespace lanewise::driver {

// A key of a job's `resources` that counts something only one machine has.
struct Resource {
    std::string_view key;
    std::optional<uint32_t> ProgramHeader::* member;
    uint32_t min;
    uint32_t max;
};

// All that the driver knows of one machine's registers and start states.
class Machine {
public:
    virtual ~Machine() = default;

    virtual void start_compiled_shader(const Program& program, sim::Launch& launch, const ShaderResources& resources,
                                       sim::Memory& memory) const = 0;

    // Takes one entry of a job's `registers`, for hand-written code.
    virtual void start_register(sim::Launch& launch, const Node::Entry& entry, PreparedJob& job) const = 0;

    virtual std::vector<Resource> resources() const = 0;
    virtual std::optional<RegisterName> find_registers(std::string_view name) const = 0;

    // The names of the general registers that any instruction of the program writes.
    virtual std::vector<std::string> registers_written_by(const Program& program) const = 0;

    // The `registers` that give hand-written code a buffer called data, and a comment on them.
    virtual std::pair<std::string_view, std::string_view> example_registers() const = 0;
};

const Machine& si_machine();
const Machine& r600_machine();
const Machine& machine_of(const Target& target);

void apply_resources(Program& program, const Node& resources);

// One value for all invocations, a list of them, or contents as a buffer has. A range's go one lane after another.
void start_vector_registers(sim::Launch& launch, RegisterName name, const Node::Entry& entry, PreparedJob& job);

// A scalar range's dwords in order, or a vector range's for one lane after another. Nothing if the wave has no such
// registers.
std::optional<std::string> register_bytes(const sim::Registers& registers, RegisterName name, unsigned lanes);

}
