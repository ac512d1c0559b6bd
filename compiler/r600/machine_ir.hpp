#pragma once

#include "compiler/backend/registers.hpp"
#include "isa/program.hpp"
#include "isa/r600/instruction.hpp"
#include "isa/r600/limits.hpp"
#include "isa/stage.hpp"

// R600 code between instruction selection and scheduling: single operations on virtual registers, in blocks that the
// control-flow instructions separate. It is not in SSA form.
//
// To the allocator, channel c of GPR n is register 4n + c. So a temp's channel is its phase, and one whose alignment is
// still 1 has no channel yet: the scheduler gives it whichever fills a group.
namespace lanewise::r600::codegen {

using backend::Cell;
using backend::Temp;

struct Operand {
    enum class Kind : uint8_t {
        none,
        temp,
        constant,
        uniform, // dword `number` of a constant bank
        special, // `number` is its selector, and the cell's part its channel
    };

    Kind kind = Kind::none;
    Cell cell{};
    uint8_t width = 1; // how many cells from that one on; an ALU operation has one
    uint32_t number = 0;
    uint8_t bank = 0;
    bool relative = false; // AR is added, so any cell of the temp may be meant
    bool negate = false;
    bool absolute = false;

    static Operand of(Cell cell) { return {.kind = Kind::temp, .cell = cell}; }
    static Operand constant(uint32_t bits) { return {.kind = Kind::constant, .number = bits}; }
    static Operand uniform(unsigned bank, uint32_t dword) {
        return {.kind = Kind::uniform, .number = dword, .bank = uint8_t(bank)};
    }
    static Operand special(uint16_t selector, uint32_t channel = 0) {
        return {.kind = Kind::special, .cell = {{}, channel}, .number = selector};
    }

    bool is_temp() const { return kind == Kind::temp; }
    bool is_constant() const { return kind == Kind::constant; }
    bool is_literal() const { return is_constant() && !inline_constant(number); }
    Operand part(unsigned offset) const { return of({cell.temp, cell.part + offset}); }

    bool operator==(const Operand&) const = default;
};

struct Node {
    enum class Kind : uint8_t {
        alu,      // an LDS operation that returns a value has it as `dst`; the scheduler adds the read of the queue
        define,   // dst starts its life here, holding a start value or nothing in particular
        new_line, // nothing moves past it, so that each source line's code stays together
        fence,    // no access to memory moves past it

        // Fetches, whose address is src[0].
        load_constant, // from a buffer that nothing writes
        load,
        load_scratch,
        load_vertex, // in the format that the resource gives
        texture,     // src[1] and src[2] are any gradients, or src[1] any offsets, to be set just before it
        clear_valid, // writes 0 in the lanes that stand for pixels

        // Control-flow instructions, whose address is src[0], in channel x, and whose data is src[1].
        store, // any operation on a random-access target
        store_scratch,
        export_, // to the export_target in `resource`
    };

    Kind kind = Kind::alu;
    AluOp op = AluOp::nop;
    RatOp rat_op = RatOp::nop;
    FetchOp fetch_op = FetchOp::vfetch;
    Operand dst;
    Operand second_dst; // of an LDS operation that fills both queues
    std::array<Operand, 3> src;
    std::array<Operand, 3> low_words; // of doubles, whose high words are in `src`
    Operand index;                    // what AR has to hold
    Operand condition;                // it acts only in the lanes where this is true, or else false
    bool clamp = false;               // the result, to between 0 and 1
    bool when_false = false;
    bool keeps_others = false; // the lanes that it does not act in go on to use dst
    uint32_t resource = 0;
    uint32_t offset = 0; // in bytes; for scratch in elements, for LDS in dwords, for a texture a byte for each axis
    // The first of an element's that a fetch takes, or which to gather, or the slot of one part of a whole group.
    uint8_t component = 0;
    uint8_t part_bytes = 0; // of a load of less than a dword
    uint8_t sampler = 0;
    uint8_t normalised = 0;   // a bit for each coordinate that runs from 0 to 1
    uint16_t picks = 0x3210;  // four bits for each channel of a texture's result or an export: where it comes from
    bool is_writable = false; // of a texture: it is a storage image
    bool is_last = false;     // of the exports of its kind
    SourceLine line;
    std::optional<DebugInfo::Assignment> assignment; // its value is dst, and any index is src[2] of a MOV

    bool is_marker() const { return kind == Kind::define || kind == Kind::new_line; }
    bool is_fetch() const { return kind >= Kind::load_constant && kind <= Kind::clear_valid; }
    bool is_store() const { return kind >= Kind::store; }
    bool is_lds() const { return kind == Kind::alu && info(op).form == AluForm::lds; }
    bool reads_lds() const {
        return op == AluOp::lds_read_ret || op == AluOp::lds_read2_ret || op == AluOp::lds_read_rel_ret;
    }
    bool pops_queue() const {
        return src[0].kind == Operand::Kind::special && Source{uint16_t(src[0].number)}.is_queue();
    }
    bool is_result(const Operand& own) const { return &own == &dst || &own == &second_dst; }
    bool follows_writes() const {
        return kind == Kind::load || kind == Kind::load_scratch || (kind == Kind::texture && is_writable);
    }
    bool ends_clause() const { return op == AluOp::group_barrier || info(op).has(flag::kills); }
    unsigned fetch_count() const { return 1 + (src[1].is_temp() ? 1 : 0) + (src[2].is_temp() ? 1 : 0); }
    uint8_t pick(unsigned channel) const { return picks >> 4 * channel & 0xf; }

    // It takes several slots of one group, and parts_of gives what goes in each.
    bool has_parts() const {
        return op == AluOp::cube || (op >= AluOp::interp_xy && op <= AluOp::interp_z) ||
               op == AluOp::mbcnt_32lo_accum_prev_int || spans_doubles();
    }
    bool spans_doubles() const { return info(op).has(flag::doubles) && !takes_double_whole(); }
    // Its two words are src[0] and src[1].
    bool takes_double_whole() const { return op == AluOp::recip_64 || op == AluOp::recipsqrt_64; }
    bool is_copy() const {
        return op == AluOp::mov && !clamp && !assignment && !condition.is_temp() && dst == Operand::of(dst.cell) &&
               src[0] == Operand::of(src[0].cell);
    }
};

struct MachineBlock {
    // What stands between it and the next block. The last node before an `if` or a `break_unless` is the PRED_SET that
    // decides it.
    enum class Ending : uint8_t { program, if_, else_, endif, loop, endloop, break_, break_unless };

    std::vector<Node> nodes;
    Ending ending = Ending::program;
    SourceLine line;
    uint32_t mask = 0; // in the mask plan
};

// What the fields ARRAY_BASE and ARRAY_SIZE can count.
inline constexpr uint32_t max_scratch_elements = 8192;
inline constexpr uint32_t max_indexed_elements = 4096;

struct MachineFunction {
    std::vector<backend::TempShape> temps;
    std::vector<MachineBlock> blocks;
    uint32_t scratch_elements = 0;
    Generation generation = Generation::evergreen;
    Stage stage = Stage::compute;
    uint32_t start_gprs = 0;
    uint32_t most_gprs = first_clause_temporary;

    const Traits& traits() const { return traits_of(generation); }
    // With a control-flow instruction, which cannot move a value to another channel.
    bool reads_scratch_as_it_writes() const { return info(CfOp::mem_scratch_read).exists_on(generation); }

    CfOp clause_for(const Node& fetch) const;

    Operand make_temp();
    Operand make_tuple(unsigned width); // from channel x on
    Operand make_array(unsigned size);  // in one channel of consecutive GPRs
    bool is_array(const Operand& operand) const;
};

std::vector<Node> parts_of(const Node& whole);

// The cells that a node reads and writes.
backend::Step step_of(const MachineFunction& function, const Node& node);

std::vector<uint32_t> count_reads(const MachineFunction& function); // by temp

// The paths that a lane can take between the blocks, with no steps in them yet.
backend::RegisterProblem flow_of(const MachineFunction& function);
// The same, with a step for each node.
backend::RegisterProblem problem_of(const MachineFunction& function);

// Calls `visit` on each of a node's operands.
template <class NodeType, class Visitor>
void for_each_operand(NodeType& node, Visitor visit) {
    for (auto* operand : {&node.src[0], &node.src[1], &node.src[2], &node.index, &node.condition})
        visit(*operand);
    if (node.spans_doubles())
        for (auto& operand : node.low_words)
            visit(operand);
    visit(node.dst);
    if (node.second_dst.is_temp())
        visit(node.second_dst);
}

// AR counts GPRs, so a relative operand may be any cell of its temp that is in the same channel.
template <class Visitor>
void for_each_cell(const MachineFunction& function, const Operand& operand, Visitor visit) {
    if (!operand.is_temp())
        return;
    const backend::TempShape& shape = function.temps[index(operand.cell.temp)];
    const uint32_t step = operand.relative ? channels / shape.stride : 1;
    const uint32_t first = operand.relative ? operand.cell.part % step : operand.cell.part;
    for (uint32_t part = first; part < (operand.relative ? shape.size : first + operand.width); part += step)
        visit(Cell{operand.cell.temp, part});
}

template <class Visitor>
void for_each_read(const MachineFunction& function, const Node& node, Visitor visit) {
    for_each_operand(node, [&](const Operand& operand) {
        if (!node.is_result(operand) || node.keeps_others || node.dst.relative)
            for_each_cell(function, operand, visit);
    });
}

template <class Visitor>
void for_each_write(const MachineFunction& function, const Node& node, Visitor visit) {
    for_each_cell(function, node.dst, visit);
    for_each_cell(function, node.second_dst, visit);
}

std::string print(const MachineFunction& function);
std::string print(const Node& node);
std::string_view name_of(MachineBlock::Ending ending);
MachineFunction parse_machine_ir(std::string_view text, const std::string& file);

}
