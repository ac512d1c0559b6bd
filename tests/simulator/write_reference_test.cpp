// Executes every row of both tables, and writes the instruction reference from the tables and from what happened.
// doctest runs files in the order of their names, and this one has to follow all tests that check results.

#include "isa/r600/encoding.hpp"
#include "isa/si/encoding.hpp"
#include "isa/si/operand_rules.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/simulator/rig.hpp"

#include <algorithm>
#include <cstdlib>

namespace lanewise::test {
namespace {

// Parts of the names of rows whose exact results AMD has not published, or that depend on the chip's timing.
constexpr std::string_view approximations[] = {
    "v_exp_",    "v_log_",       "v_rcp_",        "v_rsq_",       "v_sqrt_", "v_sin_", "v_cos_",
    "s_memtime", "image_sample", "image_get_lod", "image_gather", "GATHER",  "FETCH4", "EXP_",
    "LOG_",      "RECIP",        "SQRT",          "SIN",          "COS",     "SAMPLE", "GET_LOD"};

class Reference {
public:
    Reference(std::string_view machine, std::string_view syntax_page)
        : text_(std::format(
              "# {} instructions\n\nThe sources are called a, b and c. [The "
              "simulator](simulator.md#results) says what *exact*, *untested*, *approximate* and *refused*\n"
              "mean, and [this page]({}) gives the syntax. `LANEWISE_UPDATE_DOCS=1 "
              "build/simulator_tests` writes these\ntables from the product's own.\n",
              machine, syntax_page)) {}

    void add_text(std::string_view paragraph) { text_ += std::format("\n{}\n", paragraph); }

    void add_heading(std::string_view heading) {
        text_ += std::format("\n## {}\n\n| Instruction | Opcode | Result | Meaning |\n|---|---|---|---|\n", heading);
    }

    // A row for graphics has nothing to work on here, so it may fail in any other way than by being refused.
    void add_row(const InstructionKey& key, const auto& opcode, std::string help, Rig& rig, bool is_graphics) {
        const std::string& mnemonic = key.second;
        INFO(mnemonic);
        const auto starts_it = [&](std::string_view start) { return mnemonic.starts_with(start); };
        const char* result = std::ranges::any_of(approximations, starts_it) ? "approximate"
                             : is_checked(key)                              ? "exact"
                                                                            : "untested";
        try {
            rig.run();
            CHECK_MESSAGE((is_graphics || rig.result.findings.empty()), rig.finding().message);
        } catch (const InputError& error) {
            const bool is_refused = contains(error.what(), mnemonic + " is not simulated");
            CHECK_MESSAGE((is_refused || is_graphics), std::string(error.what()));
            result = is_refused ? "refused" : result;
            if (is_refused && !is_graphics)
                refused.push_back(mnemonic);
        }
        for (size_t bar = help.find('|'); bar != help.npos; bar = help.find('|', bar + 2))
            help.insert(bar, "\\");
        text_ += std::format("| `{}` | {} | {} | {} |\n", mnemonic, opcode, result, help);
    }

    void check_against(std::string_view page) const {
        if (!is_coverage_complete()) {
            MESSAGE(page, " is compared only when all test cases run");
            return;
        }
        if (std::getenv("LANEWISE_UPDATE_DOCS"))
            write_file(source_path(page), text_);
        const bool is_current = read_text(source_path(page)) == text_;
        CHECK_MESSAGE(is_current, page, " is out of date: run this with LANEWISE_UPDATE_DOCS=1");
    }

    std::vector<std::string> refused;

private:
    std::string text_;
};

// Vector operands are zeros from v4 on. Scalar ones are the address of the next instruction, or else a descriptor.
si::Instruction plain_instruction(si::Opcode opcode) {
    using namespace si;
    const OpcodeInfo& row = info(opcode);
    Instruction instruction{.opcode = opcode, .gds = row.has(Flag::global_only)};
    for (const OperandSpec& spec : row.profile.operands) {
        const bool is_scalar = spec.accepts == Accepts::scalar_register || spec.accepts == Accepts::scalar;
        instruction[spec.slot] =
            spec.accepts == Accepts::lane_mask                                                             ? vcc
            : spec.accepts == Accepts::literal_only                                                        ? literal
            : spec.accepts == Accepts::vgpr_or_off                                                         ? Operand()
            : !is_scalar                                                                                   ? vgpr(4)
            : spec.slot == Slot::soffset || row.format == Format::vop2 || opcode == Opcode::s_cbranch_join ? sgpr(40)
            : spec.slot >= Slot::address                                                                   ? sgpr(0)
                                                                                                           : sgpr(16);
    }
    instruction.immediate =
        row.profile.immediate == Immediate::hardware_register ? HardwareField{HardwareField::mode}.encode() : 0;
    instruction.format = row.format == Format::mtbuf ? 4 : 0;
    instruction.dmask = row.format == Format::mimg ? 1 : 0;
    return instruction;
}

Rig rig_for(si::Opcode opcode) {
    Rig rig("");
    const si::MachineWords words = encode(plain_instruction(opcode));
    rig.program.code.insert(rig.program.code.begin(), words.begin(), words.end());
    rig.bind(0, Words(16));
    rig.set_pair(16, 4);
    rig.set_scalars(m0_code, {info(opcode).format == si::Format::ds ? 256U : 0});
    return rig;
}

TEST_CASE("every row of SI's table runs or is refused, as the reference says") {
    constexpr const char* formats[] = {"SOP2", "SOPK", "SOP1",   "SOPC", "SOPP",  "SMRD",  "VOP2", "VOP1",
                                       "VOPC", "VOP3", "VINTRP", "DS",   "MUBUF", "MTBUF", "MIMG", "EXP"};
    Reference reference("Southern Islands", "southern-islands.md");
    for (size_t number = 0; number < std::size(formats); ++number) {
        reference.add_heading(formats[number]);
        const auto format = si::Format(number);
        const bool is_graphics = format == si::Format::vintrp || format >= si::Format::mimg;
        for (size_t opcode = 0; opcode < si::opcode_count; ++opcode) {
            if (const si::OpcodeInfo& row = info(si::Opcode(opcode)); row.format == format) {
                Rig rig = rig_for(si::Opcode(opcode));
                reference.add_row({InstructionTable::si, row.mnemonic}, row.gfx6, row.help, rig, is_graphics);
            }
        }
    }
    CHECK(join(reference.refused, " ") ==
          "s_getreg_regrd_b32 s_rfe_b64 s_mov_regrd_b32 s_mov_fed_b32 s_sethalt s_sendmsg s_sendmsghalt s_trap "
          "v_mov_fed_b32 "
          "ds_ordered_count ds_gws_init ds_gws_sema_v ds_gws_sema_br ds_gws_sema_p ds_gws_barrier");
    reference.check_against("docs/southern-islands-instructions.md");
}

// The instruction runs in a loop, in a subroutine or after a push, whichever it needs.
std::string program_for(const r600::CfInfo& row, Generation /*generation*/) {
    using r600::CfFormat;
    const std::string name = row.mnemonic();
    if (row.name == "return_")
        return "CALL called\n NOP end_of_program\n called: RETURN";
    if (row.name == "loop_end" || row.name.starts_with("loop_start"))
        return std::format("{} after\n trip: LOOP_BREAK end\n end: LOOP_END trip\n after:",
                           row.name == "loop_end" ? "LOOP_START" : name);
    const std::string clause = "\n MOV R2.x, 1";
    const std::string operands = row.format == CfFormat::alu            ? clause
                                 : row.format == CfFormat::alu_extended ? "\n ALU" + clause
                                 : row.name == "gds"                    ? "\n GDS_READ_RET R2.x, R1.x"
                                 : row.format == CfFormat::fetch        ? "\n VFETCH R2.x, R1.x"
                                 : row.format == CfFormat::export_      ? " PIXEL[0], R2.xyzw"
                                 : row.format == CfFormat::memory       ? " [0], R2.x"
                                 : row.format == CfFormat::rat          ? " STORE_RAW RAT0[R1], R2.x"
                                 : row.name == "jumptable"              ? " next jump_table:4"
                                 : row.flag == r600::CfInfo::has_target ? " next"
                                                                        : "";
    return std::format("LOOP_START_DX10 next\n PUSH next\n PUSH next\n {}{}\n next:", name, operands);
}

std::string program_for(const r600::AluInfo& row, Generation generation) {
    const bool takes_four = row.on(generation).unit == r600::Unit::four;
    std::string text = "ALU";
    for (unsigned slot = 0; slot < (takes_four ? r600::channels : 1); ++slot) {
        text += std::format("\n{} {} R2.{}",
                            slot != 0                                      ? "||"
                            : row.on(generation).unit == r600::Unit::trans ? "t:"
                                                                           : "x:",
                            row.mnemonic(), "xyzw"[slot]);
        text = row.has_result() ? text : text.replace(text.size() - 4, 2, "_");
        for (size_t i = 0; i < row.sources().size(); ++i)
            text += ", R1.x";
    }
    return text + (row.has(r600::flag::fills_a) ? "\n MOV R2.x, OQAP" : "") +
           (row.has(r600::flag::fills_b) ? "\n MOV R2.x, OQBP" : "");
}

std::string program_for(const r600::FetchInfo& row, Generation /*generation*/) {
    return std::format("{}\n {} R2.x, R1.x",
                       row.format >= r600::FetchFormat::gds       ? "GDS"
                       : row.format == r600::FetchFormat::texture ? "TEX"
                                                                  : "VTX",
                       row.mnemonic());
}

std::string program_for(const r600::OpcodeInfo& rat_row, Generation /*generation*/) {
    return std::format("MEM_RAT {} RAT0[R1], R2.xyzw", rat_row.mnemonic());
}

bool is_for_graphics(std::string_view name) {
    constexpr std::string_view starts[] = {"kill",    "interp",     "export",   "emit_",    "cut_",
                                           "call_fs", "mem_stream", "mem_ring", "semfetch", "tf_write"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

std::string opcodes_of(const r600::OpcodeInfo& row) {
    std::vector<std::string> texts;
    for (const r600::Column column : row.columns)
        texts.push_back(column.opcode == r600::Column::no_opcode
                            ? "-"
                            : std::to_string(column.opcode) +
                                  std::array{"", "v", "t", "x4", "x3"}[size_t(column.unit)]);
    return std::ranges::count(texts, texts[0]) == std::ssize(texts) ? texts[0] : join(texts, ", ");
}

template <class Row, size_t Size>
void add_rows(Reference& reference, std::string_view heading, InstructionTable table, const Row (&rows)[Size]) {
    reference.add_heading(heading);
    for (const Row& row : rows) {

        constexpr std::array names{"cypress", "rv770", "r600", "cayman"};
        const Target target = find_target(*std::ranges::find_if(
            names, [&](const char* name) { return row.exists_on(find_target(name).generation); }));
        Rig rig(program_for(row, target.generation), target);
        rig.bind_slot(0, Words(16));
        rig.program.header.scratch_bytes = 16;
        rig.program.header.stack_entries = 4;
        bool is_graphics = is_for_graphics(row.name);
        if constexpr (std::same_as<Row, r600::FetchInfo>)
            is_graphics |= row.format == r600::FetchFormat::texture;
        reference.add_row({table, row.mnemonic()}, opcodes_of(row), row.help, rig, is_graphics);
    }
}

TEST_CASE("every row of R600's table runs or is refused, as the reference says") {
    Reference reference("R600 family", "r600.md");
    reference.add_text("Four opcodes are those of R600, R700, Evergreen and Cayman. After one, `v` means a vector "
                       "slot, `t` the trans slot, and\n`x3` or `x4` a copy in that many.");
    add_rows(reference, "Control flow", InstructionTable::control_flow, r600::table::control_flow);
    add_rows(reference, "ALU", InstructionTable::alu, r600::table::alu);
    add_rows(reference, "Fetches", InstructionTable::fetch, r600::table::fetch);
    add_rows(reference, "Operations of MEM_RAT", InstructionTable::rat, r600::table::rat);
    CHECK(
        join(reference.refused, " ") ==
        "PUSH_ELSE POP_JUMP POP_PUSH POP_PUSH_ELSE PUSH_WQM POP_WQM ELSE_WQM JUMP_ANY GLOBAL_WAVE_SYNC HALT REACTIVATE "
        "REACTIVATE_WQM INTERRUPT INTERRUPT_AND_SLEEP SET_PRIORITY MEM_REDUCTION MEM_EXPORT MEM_EXPORT_COMBINED "
        "MEM_RAT_COMBINED_CACHELESS MULADD_64 MULADD_64_M2 MULADD_64_M4 MULADD_64_D2 GROUP_SEQ_BEGIN GROUP_SEQ_END "
        "SET_MODE SET_LDS_SIZE STORE_FLAGS LOAD_STORE_FLAGS LDS_1A LDS_1A1D LDS_2A READ_MEM READ_REDUCTION "
        "DS_LOCAL_WRITE DS_LOCAL_READ DS_GLOBAL_WRITE DS_GLOBAL_READ GDS_ATOMIC_ORDERED_ALLOC");
    reference.check_against("docs/r600-instructions.md");
}

}
}
