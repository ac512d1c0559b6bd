#include "tests/simulator/rig.hpp"

#include "isa/text.hpp"
#include "simulator/descriptor.hpp"
#include "simulator/translate.hpp"

#include <cstring>
#include <ranges>

namespace lanewise::test {

Words tabulate(size_t count, const std::function<uint32_t(uint32_t)>& f) {
    Words words;
    for (uint32_t i = 0; i < count; ++i)
        words.push_back(f(i));
    return words;
}

Rig::Rig(std::string_view assembly, const Target& target)
    : program(assemble(std::format("{}\n{}\n", assembly,
                                   target.generation == Generation::gfx6     ? "s_endpgm"
                                   : target.generation == Generation::cayman ? "CF_END"
                                                                             : "NOP end_of_program"),
                       "test.s", target)) {
    options.threads = 1;
    // These tests are about results, so they lean on zeroed registers and on the order of waves. tests/checks has the
    // rest.
    options.allowed = {sim::Rule::undefined_value, sim::Rule::race, sim::Rule::barrier_divergence};
}

void Rig::set_scalars(unsigned first, const Words& values) {
    for (const uint32_t value : values)
        launch.scalars.push_back({first++, value});
}

uint64_t Rig::bind(unsigned first_sgpr, const Words& contents) {
    const std::string bytes(reinterpret_cast<const char*>(contents.data()), contents.size() * 4);
    const uint64_t address = memory.add(std::format("s{}", first_sgpr), bytes);
    const auto words = sim::BufferDescriptor::raw(address, uint32_t(bytes.size())).words;
    set_scalars(first_sgpr, {words.begin(), words.end()});
    return address;
}

uint64_t Rig::bind_slot(unsigned slot, const Words& contents) {
    const std::string bytes(reinterpret_cast<const char*>(contents.data()), contents.size() * 4);
    const sim::BoundBuffer bound{slot, memory.add(std::format("slot {}", slot), bytes), uint32_t(bytes.size())};
    for (std::vector<sim::BoundBuffer>* all : {&launch.fetch_resources, &launch.rats, &launch.constant_banks})
        all->push_back(bound);
    return bound.address;
}

auto Rig::observe(const auto& read) const {
    const auto value = read(result, memory);
    if (!mutants_)
        mutants_ = run_mutants(program, launch, initial_memory_, options);
    for (const Mutant& mutant : *mutants_) {
        if (mutant.result.ending == result.ending && read(mutant.result, mutant.memory) != value)
            mark_checked(mutant.removed);
    }
    return value;
}

void Rig::run() {
    initial_memory_ = memory;
    mutants_.reset();
    options.vector_path = sim::VectorPath::portable;
    result = sim::simulate(program, launch, memory, options);
    for (const sim::VectorPath path : sim::supported_vector_paths()) {
        if (path == sim::VectorPath::portable)
            continue;
        INFO("on the path ", name_of(path));
        sim::Memory other_memory = initial_memory_;
        options.vector_path = path;
        sim::Result other = sim::simulate(program, launch, other_memory, options);
        other.vector_path = result.vector_path;
        CHECK_MESSAGE(other == result, disassemble(program));
        CHECK((result.ending != sim::Ending::finished || other_memory == memory));
    }
}

void Rig::run_clean() {
    run();
    for (const sim::Finding& found : result.findings)
        FAIL_CHECK(found.message);
}

sim::Kernel Rig::steppable_kernel() {
    return {program, launch, options, sim::translate(program, launch, memory, options, sim::Fidelity::every_step)};
}

uint32_t Rig::scalar(unsigned index) const {
    return observe([&](const sim::Result& run, const sim::Memory&) { return run.registers->scalars.at(index); });
}

bool Rig::get_scc() const {
    return observe([](const sim::Result& run, const sim::Memory&) { return run.registers->scc; });
}

Words Rig::vector(unsigned index) const {
    return observe([&](const sim::Result& run, const sim::Memory&) {
        return std::ranges::to<Words>(run.registers->vectors.at(index));
    });
}

Words Rig::buffer(uint64_t address) const {
    return observe([&](const sim::Result&, const sim::Memory& final_memory) {
        const std::string_view bytes = final_memory.view(address);
        Words words(bytes.size() / 4);
        std::memcpy(words.data(), bytes.data(), words.size() * 4);
        return words;
    });
}

const sim::Finding& Rig::finding() const {
    std::string messages;
    for (const sim::Finding& found : result.findings)
        messages += found.message + "\n";
    INFO(messages);
    REQUIRE(result.findings.size() == 1);
    return result.findings[0];
}

}

doctest::String doctest::StringMaker<lanewise::test::Words>::convert(const lanewise::test::Words& words) {
    std::string text;
    for (const uint32_t word : words)
        text += std::format("{:x} ", word);
    return text.c_str();
}
