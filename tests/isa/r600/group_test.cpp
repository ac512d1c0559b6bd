#include "isa/r600/limits.hpp"
#include "isa/r600/rules.hpp"
#include "isa/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace lanewise::r600 {
namespace {

void check_breaks_only(std::string_view rule, std::string text) {
    INFO(text);
    const size_t mark = text.find("; <- ");
    const std::string wanted = text.substr(mark + 5, text.find('\n', mark) - mark - 5);
    const auto line =
        static_cast<unsigned>(1 + std::count(text.begin(), text.begin() + static_cast<ptrdiff_t>(mark), '\n'));
    const size_t named = text.find("; on ");
    const Target target =
        find_target(named == text.npos ? "cypress" : text.substr(named + 5, text.find('\n', named) - named - 5));
    text += rule == "program-end" ? "" : target.name == "cayman" ? "\nCF_END" : "\nNOP end_of_program";
    const Program program = assemble(text, "a.s", target);
    const DecodedCode decoded = decode(program.code, target.generation);
    std::vector<Violation> found = check_code(decoded, target.generation);
    if (const auto overflow = check_stack(decoded.code, program.header.stack_entries.value_or(0), target.generation))
        found.push_back(*overflow);
    REQUIRE(found.size() == 1);
    CHECK(found[0].rule == rule);
    CHECK_MESSAGE(test::contains(found[0].message, wanted), found[0].message);
    CHECK(!found[0].fix.empty());
    CHECK(program.debug.location_of(found[0].address).line == line);
    CHECK(assemble(disassemble(program), "again.s", program.target).code == program.code);
}

TEST_CASE("each documented rule has a program that breaks it, and is reported at its line") {
    const std::string text = read_text(test::source_path("tests/isa/r600/illegal.s"));
    std::set<std::string> broken, documented;
    for (size_t start = text.find(";= "); start != text.npos;) {
        const size_t end = text.find(";= ", start + 1);
        const std::string rule = text.substr(start + 3, text.find('\n', start) - start - 3);
        check_breaks_only(rule, text.substr(start, end - start));
        broken.insert(rule);
        start = end;
    }
    const std::string manual = read_text(test::source_path("docs/r600.md"));
    const size_t section = manual.find("\n## Rules");
    for (const std::string_view line :
         split_lines(std::string_view(manual).substr(section, manual.find("\n## ", section + 1) - section))) {
        if (line.starts_with("| `"))
            documented.emplace(line.substr(3, line.find('`', 3) - 3));
    }
    CHECK(join(broken, " ") == join(documented, " "));
}

// The read ports, stated again with none of the product's code: a list of all reads, compared in pairs.
bool reads_fit(std::span<const Issued> group, const Swizzles& swizzles) {
    const std::array<std::string_view, 6> vector_orders{"012", "021", "120", "102", "201", "210"};
    const std::array<std::string_view, 4> trans_orders{"210", "122", "212", "221"};
    struct Read {
        int cycle, channel, gpr;
    };
    FixedList<Read, 15> reads;
    for (size_t i = 0; i < group.size(); ++i) {
        const bool is_trans = group[i].slot == Slot::t;
        const std::span<const Source> sources = group[i].instruction->sources();
        const auto constants =
            std::ranges::count_if(sources, [](Source each) { return each.selector >= 128 && each.selector < 254; });
        for (size_t n = 0; n < sources.size(); ++n) {
            const int cycle = (is_trans ? trans_orders[swizzles[i]] : vector_orders[swizzles[i]])[n] - '0';
            const bool is_gpr = sources[n].selector < 128;
            if (is_trans && (is_gpr || sources[n].selector >= 254) && cycle < constants)
                return false;
            if (is_gpr && (is_trans || n != 1 || sources[1] != sources[0]))
                reads.push_back({cycle, sources[n].channel, sources[n].selector});
        }
    }
    return std::ranges::none_of(reads, [&](Read a) {
        return std::ranges::any_of(
            reads, [&](Read b) { return a.cycle == b.cycle && a.channel == b.channel && a.gpr != b.gpr; });
    });
}

bool brute_force(std::span<const Issued> group, Swizzles& swizzles, size_t next = 0) {
    if (next == group.size())
        return reads_fit(group, swizzles);
    for (swizzles[next] = 0; swizzles[next] < (group[next].slot == Slot::t ? 4 : 6); ++swizzles[next]) {
        if (brute_force(group, swizzles, next + 1))
            return true;
    }
    return false;
}

AluInstruction random_instruction(std::mt19937& random, unsigned gprs, unsigned banks) {
    AluInstruction alu{.op = std::array{AluOp::mov, AluOp::add, AluOp::muladd}[random() % 3]};
    for (Source& source : alu.src) {
        const std::array<uint16_t, 4> others{sel::pv, sel::one, sel::literal, 130};
        source = {static_cast<uint16_t>(random() % 4 != 0 ? random() % gprs : others[random() % 4]),
                  static_cast<uint8_t>(random() % banks)};
    }
    return alu;
}

TEST_CASE("the bank-swizzle search finds swizzles exactly when brute force does") {
    std::mt19937 random(5);
    unsigned solvable = 0, unsolvable = 0, needs_search = 0;
    for (unsigned round = 0; round < 1000; ++round) {
        std::array<AluInstruction, slot_count> instructions;
        FixedList<Issued, slot_count> group;
        for (size_t slot = 0; slot < slot_count; ++slot) {
            instructions[slot] = random_instruction(random, 2 + round % 5, 1 + round % 4);
            if (random() % 5 != 0)
                group.push_back({&instructions[slot], static_cast<Slot>(slot)});
        }
        INFO(round);
        Swizzles any{};
        const std::optional<Swizzles> found = find_bank_swizzles(group);
        REQUIRE(found.has_value() == brute_force(group, any));
        CHECK((!found || reads_fit(group, *found)));
        ++(found ? solvable : unsolvable);
        needs_search += found && !reads_fit(group, {}) ? 1 : 0;
    }
    CHECK(solvable > 300);
    CHECK(unsolvable > 100);
    CHECK(needs_search > 200);
}

}
}
