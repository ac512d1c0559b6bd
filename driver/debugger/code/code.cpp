#include "driver/debugger/code/code.hpp"

#include "driver/data/layout.hpp"
#include "driver/launch/machine.hpp"
#include "isa/si/operand.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace lanewise::debugger {
namespace {

std::string without_tabs(std::string_view line) {
    constexpr size_t tab_stop = 4;
    std::string text;
    for (const char c : line)
        text.append(c == '\t' ? tab_stop - text.size() % tab_stop : 1, c == '\t' ? ' ' : c);
    return text;
}

SourceFile read_source(const std::string& path) {
    SourceFile file{path};
    try {
        const std::string text = read_text(path);
        for (const std::string_view line : split_lines(text))
            file.lines.push_back(without_tabs(line));
    } catch (const InputError& error) {
        file.problem = error.what();
    }
    return file;
}

}

std::string_view Instruction::mnemonic() const {
    const std::string_view text = std::string_view(parts[0].text).substr(is_group ? std::string_view("x: ").size() : 0);
    return text.substr(0, text.find(' '));
}

std::string Code::name_of(Place place) const {
    return place.kind == Place::Kind::variable ? variables[place.number].name : register_name(place, 1);
}

bool Instruction::mentions(std::string_view text) const {
    return std::ranges::any_of(
        parts, [&](const Part& part) { return part.text.contains(text) || part.remark.contains(text); });
}

// Variables in different scopes may share a name.
std::vector<Place> Code::find(std::string_view name) const {
    std::vector<Place> places;
    for (size_t index = 0; index < variables.size(); ++index) {
        if (variables[index].name == name)
            places.push_back({Place::Kind::variable, index});
    }
    const auto named = driver::machine_of(program->target).find_registers(name);
    if (!places.empty() || !named || named->count != 1)
        return places;
    if (named->is_condition_code)
        return {Place::scalar(si::scc.code())};
    return {named->is_vector ? Place::vector(named->first) : Place::scalar(named->first)};
}

std::optional<uint32_t> Code::find_line(std::string_view path, uint32_t line) const {
    std::optional<uint32_t> best;
    for (uint32_t index = 1; index < lines.size(); ++index) {
        const SourceLine each = lines[index];
        if (files[each.file].path == path && each.line >= line && (!best || each.line < lines[*best].line))
            best = index;
    }
    return best;
}

std::span<const VariableScalar> Code::scalars_of(uint32_t variable) const {
    return std::span(variables).subspan(first_scalars_[variable],
                                        first_scalars_[variable + 1] - first_scalars_[variable]);
}

std::string Code::label_at(uint32_t address) const {
    const auto found = std::ranges::equal_range(program->debug.labels, address, {}, &DebugInfo::Note::address);
    return found.empty() ? std::format(".L{:04x}", address) : found.back().text;
}

std::vector<std::string> Code::remarks_at(uint32_t address) const {
    std::vector<std::string> texts;
    for (const auto& note : std::ranges::equal_range(program->debug.remarks, address, {}, &DebugInfo::Note::address))
        texts.push_back(note.text);
    return texts;
}

void Code::annotate() {
    const auto end = uint32_t(4 * program->code.size());
    instructions.push_back({.address = end, .parts = {{end, "(end of the code)", "No instruction starts here."}}});
    index_instructions();
    for (const std::string& path : program->debug.files)
        files.push_back(read_source(path));
    list_variables();
    add_lines();
    std::set<Place> scalars(scalar_registers.begin(), scalar_registers.end());
    for (Instruction& instruction : instructions) {
        for (Instruction::Part& part : instruction.parts)
            part.remark = join(remarks_at(part.address), "; ");
        add_assignments(instruction);
        for (const Access& access : instruction.accesses) {
            for (unsigned i = 0; access.first.kind == Place::Kind::scalar && i < access.count; ++i)
                scalars.insert(access.first + i);
        }
    }
    scalar_registers.assign(scalars.begin(), scalars.end());
    find_line_starts();
    add_explanations();
}

// A wait or a nop has none, and is in the mode of the instruction that it stands before.
void Code::add_explanations() {
    for (const DebugInfo::Explanation& explanation : program->debug.explanations)
        instructions[at(explanation.address).index].explanation = &explanation;
    auto mode = Instruction::Mode::exact;
    for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
        each->mode = mode = each->explanation ? each->explanation->predication.mode : mode;
        has_modes |= mode != Instruction::Mode::exact;
    }
}

std::shared_ptr<const Code> list_code(const std::shared_ptr<const Program>& program) {
    return program->target.generation == Generation::gfx6 ? list_si_code(program) : list_r600_code(program);
}

void Code::index_instructions() {
    index_of_word_.assign(program->code.size(), uint32_t(instructions.size() - 1));
    for (uint32_t index = 0; index < instructions.size(); ++index) {
        Instruction& instruction = instructions[index];
        instruction.index = index;
        for (uint32_t word = 0; word < instruction.bytes / 4; ++word)
            index_of_word_[instruction.address / 4 + word] = index;
    }
    const auto label = [&](uint32_t address) {
        if (at(address).address == address)
            instructions[at(address).index].label = label_at(address);
    };
    for (const DebugInfo::Note& note : program->debug.labels)
        label(note.address);
    for (const Instruction& instruction : instructions) {
        if (instruction.target)
            label(*instruction.target);
    }
}

void Code::list_variables() {
    for (const DebugInfo::Variable& variable : program->debug.variables) {
        first_scalars_.push_back(uint32_t(variables.size()));
        const uint64_t size = variable.shared_offset ? 0 : driver::size_of(variable.type);
        driver::for_each_scalar(variable.type, size, [&](uint64_t offset, driver::NumberType type) {
            const std::string name = variable.type.name + driver::path_at(variable.type, offset).value_or("");
            const auto number = uint32_t(first_scalars_.size() - 1);
            variables.push_back({name, variable.function, value_type(type), number});
            if (type.bytes == 8)
                variables.push_back({name + ".high", variable.function, ValueType::bits, number});
        });
    }
    first_scalars_.push_back(uint32_t(variables.size()));
}

// A compiled clause has no line of its own, and belongs with its first member.
void Code::add_lines() {
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> known;
    lines.emplace_back();
    for (Instruction& instruction : std::span(instructions).first(instructions.size() - 1)) {
        const bool borrows = instruction.opens_clause && program->interface;
        const uint32_t address = instructions[instruction.index + (borrows ? 1 : 0)].address;
        const SourceLine source = program->debug.source_of(address);
        if (source.line == 0 || source.file >= files.size())
            continue;
        const auto [entry, is_new] = known.try_emplace({source.file, source.line}, uint32_t(lines.size()));
        if (is_new)
            lines.push_back(source);
        instruction.line = entry->second;
    }
}

// A line's code may lie in several runs: those of an inlined function's copies, a loop's test and its increment, or an
// `if` and the places where it switches sides and ends. Only the last kind follows a later line and computes nothing.
void Code::find_line_starts() {
    std::vector<bool> is_seen(lines.size());
    uint32_t number_before = 0;
    for (auto first = instructions.begin(); first != instructions.end();) {
        const uint32_t line = first->line;
        const std::span<Instruction> run(
            first, std::find_if(first, instructions.end(), [&](const Instruction& each) { return each.line != line; }));
        bool steers = false, computes = false;
        for (const Instruction& each : run) {
            steers |= each.flow == Instruction::Flow::steers;
            computes |= each.flow == Instruction::Flow::tests || each.stores || !each.assignments.empty();
        }
        const bool resumes = is_seen[line] && lines[line].line < number_before && steers && !computes;
        for (Instruction& each : run) {
            each.resumes_line = resumes;
            each.repeats_line =
                each.target && at(*each.target).index <= each.index && at(*each.target).index >= first->index;
        }
        is_seen[line] = true;
        number_before = line == 0 || resumes ? number_before : lines[line].line;
        first += ptrdiff_t(run.size());
    }
}

void Code::add_assignments(Instruction& instruction) const {
    const std::vector<DebugInfo::Assignment>& all = program->debug.assignments;
    const auto from = [&](uint32_t address) {
        return std::ranges::lower_bound(all, address, {}, &DebugInfo::Assignment::address);
    };
    instruction.assignments = {from(instruction.address), from(instruction.address + instruction.bytes)};
    for (const DebugInfo::Assignment& assignment : instruction.assignments) {
        const auto part = std::ranges::find(instruction.parts, assignment.address, &Instruction::Part::address);
        const std::span<const VariableScalar> scalars = scalars_of(assignment.variable);
        if (part != instruction.parts.end() && !assignment.index && assignment.scalar < scalars.size())
            part->computes = scalars[assignment.scalar].name;
    }
}

}
