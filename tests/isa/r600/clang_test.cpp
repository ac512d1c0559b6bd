// LLVM cannot disassemble R600, but clang prints and encodes the same code. Our decoding of its object, written out
// in its notation, must be its listing.
#include "isa/elf.hpp"
#include "isa/object/code_object.hpp"
#include "isa/r600/rules.hpp"
#include "isa/text.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <map>

namespace lanewise::r600 {
namespace {

std::string clang(const std::string& kernel, const std::string& target, const char* stage) {
    const ProgramResult result =
        run_program({"clang-22", "-O2", "-nogpulib", "-mllvm", "-amdgpu-internalize-symbols", "-Xclang",
                     "-mlink-builtin-bitcode", "-Xclang", "/usr/lib/clc/" + target + "-r600--.bc", "-target", "r600--",
                     "-mcpu=" + target, stage, "-o", "-", kernel});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return result.out;
}

std::string llc(const std::string& shader, const std::string& target, const char* type) {
    const ProgramResult result = run_program({"llc-22", "-mtriple=r600--", "-mcpu=" + target, type, "-o", "-", shader});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return result.out;
}

// Without blanks, commas, and the floats that follow literals.
std::string squeezed(std::string_view line) {
    const bool is_literals = line.find_first_of("-0123456789") == line.find_first_not_of(" \t");
    std::string text;
    bool skipping = false;
    for (const char c : line) {
        skipping |= is_literals && c == '(';
        if (!skipping && c != ' ' && c != '\t' && c != ',')
            text += c;
        if (skipping && c == ')')
            text += '|';
        skipping &= c != ')';
    }
    return text;
}

std::vector<std::string> code_lines(std::string_view listing) {
    listing = listing.substr(0, listing.find(".Lfunc_end0:")).substr(listing.find("; %bb.0:"));
    std::vector<std::string> lines;
    for (const std::string_view line : split_lines(listing)) {
        if (!trim(line).empty() && !trim(line).starts_with(';'))
            lines.push_back(squeezed(line));
    }
    return lines;
}

std::string llvm_name(const OpcodeInfo& row) {
    static const std::map<std::string, std::string> renamed{{"LSHL_INT", "LSHL"},
                                                            {"LSHR_INT", "LSHR"},
                                                            {"ASHR_INT", "ASHR"},
                                                            {"LOOP_END", "END_LOOP"},
                                                            {"MULHI_UINT", "MULHI"}};
    return renamed.contains(row.mnemonic()) ? renamed.at(row.mnemonic()) : row.mnemonic();
}

std::string gpr(unsigned index, unsigned channel, bool relative = false) {
    return relative ? std::format("T({} + AR.x).{}+", index, "XYZW"[channel])
                    : std::format("T{}.{}", index, "XYZW"[channel]);
}

std::string llvm_source(Source source) {
    static const std::map<unsigned, std::string> names{{221, "OQAP"}, {248, "0.0"}, {249, "1.0"}, {250, "1"},
                                                       {251, "-1"},   {252, "0.5"}, {255, "PS"}};
    const char channel = "XYZW"[source.channel];
    std::string text = source.selector < 128 ? gpr(source.selector, source.channel, source.relative)
                       : source.selector < 192
                           ? std::format("KC{}[{}].{}", source.selector / 32 - 4, source.selector % 32, channel)
                       : source.selector == 253 ? std::format("literal.{}", "xyzw"[source.channel])
                       : source.selector == 254 ? std::format("PV.{}", channel)
                                                : names.at(source.selector);
    return (source.negate ? "-" : "") + (source.absolute ? "|" + text + "|" : text);
}

std::string llvm_destination(const AluInstruction& alu) {
    const AluInfo& row = info(alu.op);
    if (row.form == AluForm::lds)
        return row.has(flag::fills_a) ? "OQAP" : "";
    const std::string updates = std::string(alu.update_exec ? "ExecMask" : "") + (alu.update_predicate ? "Pred" : "");
    const std::string name = row.has(flag::sets_predicate)  ? "PredicateBit"
                             : row.has(flag::loads_address) ? "AR.x"
                                                            : gpr(alu.dst_gpr, alu.dst_channel, alu.dst_relative);
    return updates + name + (alu.write ? "" : "(MASKED)") +
           std::array{"", "*2.0", "*4.0", "/2.0"}[static_cast<size_t>(alu.omod)];
}

std::string llvm_alu(const AluInstruction& alu, bool is_last) {
    if (alu.op == AluOp::group_barrier)
        return "GROUP_BARRIER";
    std::string text =
        llvm_name(info(alu.op)) + (alu.clamp ? "_SAT" : "") + (is_last ? "*" : "") + llvm_destination(alu);
    for (const Source source : alu.sources())
        text += llvm_source(source);
    text += std::array{"", "?", "Pred_sel_zero", "Pred_sel_one"}[static_cast<size_t>(alu.predicate)];
    return text +
           std::array{"", "BS:VEC_021/SCL_122", "BS:VEC_120/SCL_212", "BS:VEC_102/SCL_221", "BS:VEC_201", "BS:VEC_210"}
               .at(alu.bank_swizzle);
}

std::string llvm_swizzle(const Swizzle& swizzle) {
    std::string text;
    for (const uint8_t picked : swizzle)
        text += "XYZW01?_"[picked];
    return text;
}

std::string llvm_lock(KcacheLock lock) {
    const unsigned first = 16 * lock.line;
    return lock.mode == KcacheLock::Mode::none
               ? ""
               : std::format("CB{}:{}-{}", lock.bank, first, first + 16 * static_cast<unsigned>(lock.mode));
}

std::string llvm_control_flow(const CfInstruction& cf) {
    const std::string name = llvm_name(info(cf.op));
    if (cf.op == CfOp::cf_end)
        return name;
    if (info(cf.op).format == CfFormat::export_)
        return std::format("EXPORT T{}.{}", cf.gpr, llvm_swizzle(cf.swizzle));
    if (cf.op == CfOp::nop)
        return cf.end_of_program ? "CF_END" : "PAD";
    if (info(cf.op).format == CfFormat::alu)
        return std::format("{} {} @{} KC0[{}] KC1[{}]", name, cf.count, cf.address, llvm_lock(cf.kcache[0]),
                           llvm_lock(cf.kcache[1]));
    if (info(cf.op).format == CfFormat::fetch)
        return std::format("{} {} @{}", name, cf.count, cf.address);
    if (info(cf.op).format == CfFormat::control)
        return std::format("{} @{} {}", name, cf.address, cf.pop_count == 0 ? "" : std::format("POP:{}", cf.pop_count));
    if (cf.rat_op == RatOp::add || cf.rat_op == RatOp::add_rtn)
        return std::format("{} ATOMIC_ADD T{} T{}.X", name, cf.gpr, cf.index_gpr);
    const std::map<unsigned, std::string> masks{{1, "X"}, {3, "XY"}, {15, "XYZW"}};
    if (cf.rat_op == RatOp::store_dword)
        return std::format("{} STORE_DWORD T{}{} T{}.X", name, cf.gpr, cf.channel_mask == 1 ? ".X" : "", cf.index_gpr);
    return std::format("{} {} T{}.{} T{}.X {:d}", name, info(cf.rat_op).mnemonic(), cf.gpr, masks.at(cf.channel_mask),
                       cf.index_gpr, cf.end_of_program);
}

std::string llvm_fetch(const FetchInstruction& fetch) {
    if (info(fetch.op).format == FetchFormat::texture) {
        std::string types;
        for (unsigned axis = 0; axis < channels; ++axis)
            types += (fetch.normalised >> axis & 1) != 0 ? 'N' : 'U';
        return std::format("TEX_{} T{}.{} T{}.{} RID:{} SID:{} CT:{}", info(fetch.op).mnemonic(), fetch.dst_gpr,
                           llvm_swizzle(fetch.dst_swizzle), fetch.src_gpr, llvm_swizzle(fetch.src_swizzle),
                           fetch.resource, fetch.sampler, types);
    }
    const std::map<unsigned, unsigned> bits{{1, 8}, {5, 16}, {13, 32}, {29, 64}, {34, 128}};
    std::string written;
    for (unsigned channel = 0; channel < channels; ++channel)
        written += fetch.dst_swizzle[channel] == channel ? std::string(1, "XYZW"[channel])
                   : fetch.dst_swizzle[channel] == 7     ? ""
                                                         : "?";
    return std::format("VTX_READ_{} T{}.{} {} {} #{}", bits.at(fetch.data_format), fetch.dst_gpr, written,
                       gpr(fetch.src_gpr, fetch.src_swizzle[0]), fetch.offset, fetch.resource);
}

std::vector<std::string> llvm_clause(const CfInstruction& cf) {
    std::vector<std::string> lines{
        std::format("{} clause starting at {}:", cf.groups.empty() ? "Fetch" : "ALU", cf.address)};
    for (const FetchInstruction& fetch : cf.fetches)
        lines.push_back(llvm_fetch(fetch));
    for (const Group& group : cf.groups) {
        for (const AluInstruction& alu : group.instructions)
            lines.push_back(llvm_alu(alu, &alu + 1 == group.instructions.end()));
        const auto literal = [&](size_t i) {
            return i < group.literals.size() ? static_cast<int32_t>(group.literals[i]) : 0;
        };
        for (size_t i = 0; i < group.literals.size(); i += 2)
            lines.push_back(std::format("{}() {}()", literal(i), literal(i + 1)));
    }
    return lines;
}

std::vector<std::string> in_llvm_notation(const Code& code) {
    std::vector<std::string> lines;
    std::map<uint32_t, const CfInstruction*> clauses;
    for (const CfInstruction& cf : code) {
        lines.push_back(llvm_control_flow(cf));
        if (cf.has_clause())
            clauses[cf.address] = &cf;
    }
    for (const auto& [address, cf] : clauses)
        std::ranges::copy(llvm_clause(*cf), std::back_inserter(lines));
    std::ranges::transform(lines, lines.begin(), squeezed);
    return lines;
}

void check_against_listing(const Program& program, const std::string& listing) {
    const Generation generation = program.target.generation;
    const DecodedCode decoded = decode(program.code, generation);
    REQUIRE(!decoded.problem);

    const std::vector<std::string> ours = in_llvm_notation(decoded.code), theirs = code_lines(listing);
    CHECK(ours.size() == theirs.size());
    for (size_t line = 0; line < std::min(ours.size(), theirs.size()); ++line)
        CHECK(ours[line] == theirs[line]);

    for (const Violation& violation : check_code(decoded, generation))
        FAIL_CHECK(violation.message);
    const std::optional<Violation> overflow =
        check_stack(decoded.code, program.header.stack_entries.value(), generation);
    CHECK((!overflow || overflow->is_disputed));

    const std::string text = disassemble(program);
    CHECK(!test::contains(text, ".long"));
    const Program again = assemble(text, "again.s", program.target);
    CHECK(again.code == program.code);
    CHECK(again.header == program.header);
}

TEST_CASE("clang's kernels decode to its own listing, break no rule, and reassemble to their words") {
    for (const std::string& kernel : test::source_files("samples/workloads", ".cl")) {
        for (const std::string target : {"cypress", "cayman"}) {
            INFO(kernel, " on ", target);
            const Program whole = read_object(clang(kernel, target, "-c"), "clang.o");
            REQUIRE(whole.target.name == target);
            check_against_listing(object::kernel_program(whole, whole.object->kernels.back()),
                                  clang(kernel, target, "-S"));
        }
    }
}

TEST_CASE("so do llc's pixel shaders, on every generation") {
    const std::string shader = test::source_path("tests/isa/r600/pixel.ll");
    for (const std::string target : {"r600", "rv770", "cypress", "cayman"}) {
        INFO(target);
        const Program program = read_object(llc(shader, target, "-filetype=obj"), "llc.o");
        REQUIRE(program.target.name == target);
        check_against_listing(program, llc(shader, target, "-filetype=asm"));
    }
}

TEST_CASE("llc gives R600's shifts vector slots, which only R700 has for them") {
    const test::ScratchFolder folder;
    const std::string shader = folder.write("shifts.ll", R"(
        define amdgpu_ps void @main(<4 x i32> inreg %given) {
          %shifted = shl <4 x i32> %given, <i32 1, i32 2, i32 3, i32 4>
          %mixed = xor <4 x i32> %shifted, %given
          %colour = bitcast <4 x i32> %mixed to <4 x float>
          call void @llvm.r600.store.swizzle(<4 x float> %colour, i32 0, i32 0)
          ret void
        })");
    for (const std::string target : {"r600", "rv770"}) {
        const Program program = read_object(llc(shader, target, "-filetype=obj"), "llc.o");
        const std::vector<Violation> found =
            check_code(decode(program.code, program.target.generation), program.target.generation);
        CHECK(found.empty() == (target == "rv770"));
    }
}

}
}
