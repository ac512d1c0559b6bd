#pragma once

#include "driver/debugger/code/access.hpp"
#include "driver/debugger/code/group_details.hpp"
#include "isa/encoded_field.hpp"
#include "isa/program.hpp"
#include "isa/si/counters.hpp"

#include <memory>

// A program as the debugger lists it. Nothing changes it once it is made.
namespace lanewise::debugger {

// What a wave does in one step. On R600 that is a control-flow instruction, a fetch or a whole ALU group.
struct Instruction {
    // A line of the listing. Only a group has several.
    struct Part {
        uint32_t address = 0;
        std::string text;
        std::string help;
        std::string remark;   // the compiler's
        std::string computes; // the source variable, if that is known
    };

    // Its part in a branch or a loop: to decide which lanes go where, or only to take them there.
    enum class Flow : uint8_t { none, tests, steers };
    enum class Reaches : uint8_t { nothing, constants, lds, buffer, image };
    using Mode = DebugInfo::Predication::Mode;

    std::string_view mnemonic() const;          // of its first part
    bool mentions(std::string_view text) const; // in any part, or its remark
    uint32_t own_line() const { return resumes_line ? 0 : line; }

    uint32_t index = 0;
    uint32_t address = 0;
    uint32_t bytes = 0;
    uint32_t line = 0; // an index into Code::lines
    std::string label;
    std::vector<Part> parts;
    std::optional<uint32_t> target; // the address that it may branch to
    std::vector<Access> accesses;
    std::span<const DebugInfo::Assignment> assignments;
    std::optional<si::WaitCounts> waits_for;
    const DebugInfo::Explanation* explanation = nullptr; // if our compiler made it
    Mode mode = Mode::exact;                             // that it runs in, or switches to
    Flow flow = Flow::none;
    Reaches reaches = Reaches::nothing;
    bool exports = false;
    bool resumes_line = false; // it comes back to an `if` or a loop's line only to switch lanes, which is no new visit
    bool repeats_line = false; // it closes a loop that is all on one line
    bool in_clause = false;
    bool opens_clause = false;
    bool is_group = false;
    bool stores = false;     // to global memory or the GDS
    bool loads_late = false; // what it writes arrives only after a wait
};

struct Encoding {
    std::string format;
    std::vector<EncodedField> fields;
};

struct SourceFile {
    std::string path;
    std::vector<std::string> lines; // with tabs expanded
    std::string problem;            // why it could not be read
};

// One number of a source variable that each lane has for itself.
struct VariableScalar {
    std::string name; // such as "light.colour.x"
    std::string function;
    ValueType type = ValueType::u32;
    uint32_t variable = 0; // an index into DebugInfo::variables
};

class Code {
public:
    virtual ~Code() = default;

    virtual Encoding encoding(const Instruction& instruction, size_t part) const = 0;
    virtual std::optional<GroupDetails> group(const Instruction& /*instruction*/) const { return std::nullopt; }
    virtual std::string register_name(Place first, unsigned count) const = 0;
    virtual bool has_register(Place /*place*/) const { return true; } // of those that the simulator keeps

    std::string name_of(Place place) const; // of a variable or a register
    std::vector<Place> find(std::string_view name) const;

    // An address at which none starts gives the last entry, which says so.
    const Instruction& at(uint32_t address) const {
        return instructions[address / 4 < index_of_word_.size() ? index_of_word_[address / 4]
                                                                : instructions.size() - 1];
    }

    // The first line at or after this one that has code, as an index into `lines`.
    std::optional<uint32_t> find_line(std::string_view path, uint32_t line) const;

    bool has_lines() const { return lines.size() > 1; }
    bool is_r600() const { return program->target.generation != Generation::gfx6; }

    // Those that one assignment may reach.
    std::span<const VariableScalar> scalars_of(uint32_t variable) const;
    uint32_t first_scalar_of(uint32_t variable) const { return first_scalars_[variable]; }

    std::shared_ptr<const Program> program;
    std::vector<Instruction> instructions; // in the order of the listing
    std::vector<SourceLine> lines;         // each that has code, after one for code that has no line
    std::vector<SourceFile> files;
    std::vector<VariableScalar> variables;
    std::vector<Place> scalar_registers; // those that the code can reach
    bool has_modes = false;              // any instruction is not Exact

protected:
    explicit Code(std::shared_ptr<const Program> listed) : program(std::move(listed)) {}

    // Adds what the side table says, once a machine has listed its instructions.
    void annotate();

    std::string label_at(uint32_t address) const; // the program's, or a made-up one
    std::vector<std::string> remarks_at(uint32_t address) const;

private:
    void index_instructions();
    void list_variables();
    void add_lines();
    void add_assignments(Instruction& instruction) const;
    void find_line_starts();
    void add_explanations();

    std::vector<uint32_t> index_of_word_;
    std::vector<uint32_t> first_scalars_;
};

std::shared_ptr<const Code> list_code(const std::shared_ptr<const Program>& program);
std::shared_ptr<const Code> list_si_code(std::shared_ptr<const Program> program);
std::shared_ptr<const Code> list_r600_code(std::shared_ptr<const Program> program);

}
