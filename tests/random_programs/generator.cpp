#include "tests/random_programs/generator.hpp"

#include "support/format.hpp"
#include "tests/random_programs/expressions.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <numeric>

namespace lanewise::test {
namespace {

// Not a multiple of 64, so that the last wave starts with lanes off.
constexpr unsigned group_size = 80;
constexpr unsigned deepest = 4;
constexpr unsigned private_arrays = 3, shared_array = 3;
constexpr const char* subgroup_extensions = "#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                                            "#extension GL_KHR_shader_subgroup_ballot : require\n"
                                            "#extension GL_KHR_shader_subgroup_vote : require\n";

// What the lane at `own` gets, of the values in the active lanes.
struct SubgroupOperation {
    const char* glsl;
    uint32_t (*meaning)(std::span<const uint32_t> values, size_t own);
};

using Values = std::span<const uint32_t>;

constexpr SubgroupOperation subgroup_operations[] = {
    {"subgroupAdd({})", [](Values all, size_t) { return std::accumulate(all.begin(), all.end(), 0U); }},
    {"subgroupMax({})", [](Values all, size_t) { return std::ranges::max(all); }},
    {"subgroupExclusiveAdd({})",
     [](Values all, size_t own) { return std::accumulate(all.begin(), all.begin() + ptrdiff_t(own), 0U); }},
    {"subgroupInclusiveMin({})", [](Values all, size_t own) { return std::ranges::min(all.first(own + 1)); }},
    {"subgroupBroadcastFirst({})", [](Values all, size_t) { return all[0]; }},
    {"uint(subgroupAny({} % 16u == 0u))",
     [](Values all, size_t) -> uint32_t {
         return std::ranges::any_of(all, [](uint32_t each) { return each % 16 == 0; });
     }},
    {"subgroupBallotBitCount(subgroupBallot({} % 2u == 0u))",
     [](Values all, size_t) {
         return uint32_t(std::ranges::count_if(all, [](uint32_t each) { return each % 2 == 0; }));
     }},
};

enum class Flow : uint8_t { next, break_, continue_, return_ };

struct Statement {
    std::string text;
    std::function<Flow(Invocation&)> run;
};

struct Place {
    unsigned depth = 0;
    bool may_break = false;
    bool may_continue = false;
};

class StatementMaker : public ExpressionMaker {
public:
    using ExpressionMaker::ExpressionMaker;

    Statement block(Place place) {
        ++place.depth;
        std::vector<Statement> statements(1 + below(place.depth == 1 ? 6 : 3));
        std::ranges::generate(statements, [&] { return statement(place); });
        if (place.depth > 1 && below(4) == 0)
            statements.push_back(jump(place));
        std::string text;
        for (const Statement& each : statements)
            text += each.text.empty() ? "" : std::format("{:{}}{}\n", "", 2 * place.depth, each.text);
        return {std::format("{{\n{}{:{}}}}", text, "", 2 * place.depth - 2), [=](Invocation& at) {
                    for (const Statement& each : statements)
                        if (const Flow flow = each.run(at); flow != Flow::next)
                            return flow;
                    return Flow::next;
                }};
    }

private:
    static Statement simple(std::string text, const std::function<void(Invocation&)>& effect) {
        return {std::move(text), [=](Invocation& at) { return effect(at), Flow::next; }};
    }

    Statement jump(Place place) {
        const uint32_t kind = below(5);
        const Flow flow = kind < 3 && place.may_break      ? Flow::break_
                          : kind < 4 && place.may_continue ? Flow::continue_
                                                           : Flow::return_;
        return {flow == Flow::break_      ? "break;"
                : flow == Flow::continue_ ? "continue;"
                                          : "return;",
                [=](Invocation&) { return flow; }};
    }

    Statement assignment() {
        const uint32_t kind = below(8), to = below(word_count), other = below(word_count);
        const uint32_t flag = below(boolean_count), array = below(array_sizes.size());
        if (kind == 0) {
            const Expression value = condition(1, flag == 0);
            return simple(std::format("b{} = {};", flag, value.text),
                          [=](Invocation& at) { at.booleans[flag] = value.value(at); });
        }
        if (kind == 1)
            return simple(std::format("{{ uint t = v{0}; v{0} = v{1}; v{1} = t; }}", to, other),
                          [=](Invocation& at) { std::swap(at.words[to], at.words[other]); });
        const Expression value = word(2, to < uniform_words);
        if (kind <= 3) {
            const Expression index = index_into(array, below(2) == 0);
            return simple(std::format("{} = {};", element(array, index.text), value.text),
                          [=](Invocation& at) { at.arrays[array][index.value(at)] = value.value(at); });
        }
        // Adding keeps earlier mistakes from being overwritten.
        return simple(std::format("v{} += {};", to, value.text),
                      [=](Invocation& at) { at.words[to] += value.value(at); });
    }

    Statement branch(Place place) {
        const Expression test = condition(1, below(3) == 0);
        const Statement then = block(place), otherwise = below(2) == 0 ? block(place) : simple("", [](Invocation&) {});
        return {
            std::format("if ({}) {}{}{}", test.text, then.text, otherwise.text.empty() ? "" : " else ", otherwise.text),
            [=](Invocation& at) { return (test.value(at) != 0 ? then : otherwise).run(at); }};
    }

    Statement loop(Place place) {
        const uint32_t fixed_trips = below(4), kind = below(3), counter = counters_in_scope;
        const Expression limit =
            kind == 0 ? Expression{std::format("{}u", fixed_trips), [=](const Invocation&) { return fixed_trips; }}
                      : word(1, kind == 1);
        const bool tests_last = below(4) == 0;
        ++counters_in_scope;
        const Statement body = block({place.depth, true, true});
        --counters_in_scope;
        const char* form = tests_last ? "{{ uint i{0} = 0u; do {2} while (++i{0} < ({1} & 3u)); }}"
                                      : "for (uint i{0} = 0u; i{0} < ({1} & 3u); i{0}++) {2}";
        return {format_dynamic(form, counter, limit.text, body.text), [=](Invocation& at) {
                    uint32_t& trip = at.counters[counter];
                    for (trip = 0; (tests_last && trip == 0) || trip < limit.value(at) % 4; ++trip)
                        if (const Flow flow = body.run(at); flow == Flow::break_ || flow == Flow::return_)
                            return flow == Flow::break_ ? Flow::next : flow;
                    return Flow::next;
                }};
    }

    // The kind of loop that is grouped, rotated and has its addresses stepped: short, and counting up or down.
    Statement counted_loop() {
        const bool uniform = below(2) == 0, up = below(3) != 0, inclusive = below(2) == 0, is_signed = below(2) == 0;
        const Expression start = word(1, uniform), bound = word(1, uniform || below(3) == 0);
        const uint32_t stride = 1 + below(3), to = word_count - 1 - below(3), counter = counters_in_scope++;
        // The bounds lie in the middle of their type, or against the end of it that the counter moves away from.
        const uint32_t middle = is_signed ? -8U : 100, edge = (is_signed ? 1U << 31 : 0) - (up ? 0 : 32);
        const uint32_t origin = below(3) == 0 ? edge : middle;
        const Expression body = word(1, false);
        --counters_in_scope;
        const auto place = [&](const Expression& each) {
            return std::format("{}({}u + ({} & 31u))", is_signed ? "int" : "uint", origin, each.text);
        };
        return simple(std::format("for ({0} n = {1}, end = {2}; n {3}{4} end; n {5}= {6}) {{ uint i{7} = uint(n); "
                                  "v{8} = v{8} * 3u + (i{7} * k1 + id) * 5u + {9}; }}",
                                  is_signed ? "int" : "uint", place(start), place(bound), up ? '<' : '>',
                                  inclusive ? "=" : "", up ? '+' : '-', stride, counter, to, body.text),
                      [=](Invocation& at) {
                          const int direction = up ? 1 : -1, end = int(bound.value(at) % 32);
                          for (int n = int(start.value(at) % 32); (end - n) * direction >= !inclusive;
                               n += direction * int(stride)) {
                              at.counters[counter] = origin + n;
                              at.words[to] = at.words[to] * 3 + ((origin + n) * at.k1 + at.id) * 5 + body.value(at);
                          }
                      });
    }

    // Its test's second half may be evaluated only if the first holds.
    Statement search() {
        const Expression start = word(1, below(2) == 0), key = word(1, false);
        const uint32_t to = word_count - 1 - below(3);
        return simple(
            std::format("{{ uint at = {} & 7u, key = {}; while (at > 0u && a1[at - 1u] > key) at--; v{} += at; }}",
                        start.text, key.text, to),
            [=](Invocation& at) {
                uint32_t position = start.value(at) % 8;
                while (position > 0 && at.arrays[1][position - 1] > key.value(at))
                    --position;
                at.words[to] += position;
            });
    }

    // An index that changes in place, between two accesses that use it.
    Statement walk() {
        const Expression start = word(1, below(2) == 0), limit = word(1, below(2) == 0);
        const uint32_t to = word_count - 1 - below(3);
        return simple(std::format("for (uint at = {0} & 7u, n = {1} & 3u; n > 0u; n--) "
                                  "{{ v{2} ^= a1[at]; at = at * 5u + 3u & 7u; v{2} += a1[at]; }}",
                                  start.text, limit.text, to),
                      [=](Invocation& at) {
                          for (uint32_t position = start.value(at) % 8, n = limit.value(at) % 4; n > 0; --n) {
                              at.words[to] ^= at.arrays[1][position];
                              position = (position * 5 + 3) % 8;
                              at.words[to] += at.arrays[1][position];
                          }
                      });
    }

    // A load straight into an array's register, and then an indexed read that may reach it.
    Statement fetch_into_array() {
        const uint32_t position = below(array_sizes[1]), offset = below(256), to = word_count - 1 - below(3);
        const Expression index = index_into(1, below(2) == 0);
        return simple(std::format("a1[{}] = inputs[id + {}u & 255u]; v{} += a1[{}];", position, offset, to, index.text),
                      [=](Invocation& at) {
                          at.arrays[1][position] = at.inputs[(at.id + offset) % 256];
                          at.words[to] += at.arrays[1][index.value(at)];
                      });
    }

    // Its store keeps it from being flattened, and it is short enough for R600 to predicate. Its result is used at
    // once.
    Statement short_branch() {
        const Expression test = condition(0, false), value = word(1, false);
        const uint32_t to = uniform_words + below(word_count - uniform_words), user = word_count - 1 - below(3);
        const uint32_t array = below(2) == 0 ? 0 : shared_array;
        return simple(std::format("if ({0}) {{ {1} = v{2}; v{2} ^= {3}; }} v{4} += v{2} >> 1;", test.text,
                                  element(array, "1"), to, value.text, user),
                      [=](Invocation& at) {
                          if (test.value(at) != 0) {
                              at.arrays[array][1] = at.words[to];
                              at.words[to] ^= value.value(at);
                          }
                          at.words[user] += at.words[to] >> 1;
                      });
    }

    // The least used values are spilled first. When all are changed under a predicate, some of those have to be.
    Statement short_branch_for_each_word() {
        std::string text;
        for (uint32_t i = uniform_words; i < word_count; ++i)
            text += std::format("if (v{0} < k0) {{ {1} = v{0}; v{0} ^= id; }} ", i, element(shared_array, "1"));
        return simple(text, [first = uniform_words](Invocation& at) {
            for (uint32_t& changed : std::span(at.words).subspan(first)) {
                if (changed < at.k0) {
                    at.arrays[shared_array][1] = changed;
                    changed ^= at.id;
                }
            }
        });
    }

    // Enough reads of shared memory that one of them may fall at the end of an R600 clause.
    Statement shared_reads() {
        const uint32_t count = 1 + below(16), to = word_count - 1 - below(3);
        const std::string read = element(shared_array, std::format("(v{} >> n & 3u)", to));
        return simple(std::format("for (uint n = 0u; n < {}u; n++) v{} += {} + n;", count, to, read),
                      [=](Invocation& at) {
                          for (uint32_t n = 0; n < count; ++n)
                              at.words[to] += at.arrays[shared_array][at.words[to] >> n & 3] + n;
                      });
    }

    // It holds no block, so it can stand deeper than other branches do.
    Statement guarded_break() {
        const Expression test = condition(0, below(3) != 0);
        return {std::format("if ({}) break;", test.text),
                [=](Invocation& at) { return test.value(at) != 0 ? Flow::break_ : Flow::next; }};
    }

    // Each case falls through to the next, unless its block happens to jump.
    Statement multiway(Place place) {
        const Expression selector = word(1, below(3) == 0);
        std::vector<Statement> cases(2 + below(2));
        const size_t default_case = below(cases.size());
        std::string text = std::format("switch ({} & 3u) {{", selector.text);
        std::vector<bool> breaks;
        for (size_t i = 0; i < cases.size(); ++i) {
            cases[i] = block({place.depth, true, place.may_continue});
            breaks.push_back(below(2) == 0);
            text += std::format(" {}: {}{}", i == default_case ? "default" : std::format("case {}u", i), cases[i].text,
                                breaks[i] ? " break;" : "");
        }
        return {text + " }", [=](Invocation& at) {
                    const size_t chosen = selector.value(at) % 4;
                    for (size_t i = chosen < cases.size() ? chosen : default_case; i < cases.size(); ++i)
                        if (const Flow flow = cases[i].run(at); flow != Flow::next || breaks[i])
                            return flow == Flow::break_ ? Flow::next : flow;
                    return Flow::next;
                }};
    }

    Statement statement(Place place) {
        const Statement made = any_statement(place);
        return keeps_piece() ? made : simple("", [](Invocation&) {});
    }

    Statement any_statement(Place place) {
        const uint32_t kind = below(place.depth == deepest ? 20 : 36);
        switch (kind) {
        case 0: return counted_loop();
        case 1: return search();
        case 2: return walk();
        case 3: return fetch_into_array();
        case 4: return shared_reads();
        case 5:
        case 6: return short_branch();
        case 7:
        case 8:
        case 9:
            return place.depth == 1 ? short_branch_for_each_word() : place.may_break ? guarded_break() : assignment();
        default:
            return kind < 20 ? assignment() : kind < 28 ? branch(place) : kind < 33 ? loop(place) : multiway(place);
        }
    }
};

// Functions that run one after the other, with a trade of values through shared memory after each.
class ProgramMaker {
public:
    ProgramMaker(uint32_t seed, bool with_subgroups, const std::set<unsigned>& left_out)
        : maker_(seed, left_out), with_subgroups_(with_subgroups) {

        program_.inputs.resize(ExpressionMaker::input_count);
        std::ranges::generate(program_.inputs, [&] { return maker_.awkward_word(); });
        program_.k0 = maker_.awkward_word();
        program_.k1 = maker_.awkward_word();
    }

    RandomProgram run() {
        start();
        for (unsigned phase = 0, phases = 1 + maker_.below(2); phase < phases; ++phase) {
            add_phase(phase);
            add_trade();
            add_subgroup_operation();
        }
        finish();
        program_.pieces = maker_.pieces;
        program_.source = std::format("#version 450\n{3}"
                                      "layout(local_size_x = {0}) in;\n"
                                      "layout(binding = 0) readonly buffer Inputs {{ uint inputs[]; }};\n"
                                      "layout(binding = 1) buffer Outputs {{ uint outputs[]; }};\n"
                                      "layout(binding = 2) buffer Spare {{ uint spare[]; }};\n"
                                      "layout(binding = 3) readonly buffer Table {{ uint table[]; }};\n"
                                      "layout(push_constant) uniform Constants {{ uint k0, k1; }};\n"
                                      "shared uint tile[{0}], own[5 * {0}];\nuint id;\n{1}\nvoid main() {{\n{2}}}\n",
                                      group_size, globals_, main_, with_subgroups_ ? subgroup_extensions : "");
        return program_;
    }

private:
    void start() {
        for (uint32_t id = 0; id < RandomProgram::groups * group_size; ++id)
            invocations_.push_back({id,
                                    id / group_size,
                                    program_.inputs,
                                    program_.k0,
                                    program_.k1,
                                    {},
                                    {},
                                    {},
                                    std::vector<uint32_t>(deepest)});
        main_ = "  id = gl_GlobalInvocationID.x;\n  tile[gl_LocalInvocationIndex] = 0u;\n";
        for (uint32_t i = 0; i < maker_.word_count; ++i) {
            const bool uniform = i < maker_.uniform_words;
            globals_ += std::format("uint v{};\n", i);
            main_ += std::format("  v{0} = inputs[{1}] + {0}u;\n", i,
                                 uniform ? std::to_string(i) : std::format("(id + {}u) & 255u", i));
            for (Invocation& at : invocations_)
                at.words.push_back(at.inputs[uniform ? i : (at.id + i) % 256] + i);
        }
        for (uint32_t i = 0; i < ExpressionMaker::boolean_count; ++i) {
            globals_ += std::format("bool b{};\n", i);
            main_ += std::format("  b{0} = (k0 + id * {0}u) % 3u == 0u;\n", i);
            for (Invocation& at : invocations_)
                at.booleans.push_back((at.k0 + at.id * i) % 3 == 0);
        }
        for (uint32_t i = 0; const uint32_t size : maker_.array_sizes) {
            globals_ += i < private_arrays ? std::format("uint a{}[{}];\n", i, size) : "";
            main_ += std::format("  for (uint i = 0u; i < {}u; i++) {} = id * i;\n", size,
                                 ExpressionMaker::element(i++, "i"));
            for (Invocation& at : invocations_)
                std::ranges::generate(at.arrays.emplace_back(size), [&, n = 0U]() mutable { return at.id * n++; });
        }
    }

    void add_phase(unsigned number) {
        const Statement body = maker_.block({});
        globals_ += std::format("void phase{}() {}\n", number, body.text);
        main_ += std::format("  phase{}();\n", number);
        std::ranges::for_each(invocations_, body.run);
    }

    // The barrier may have a store to wait for on only one of the paths to it.
    void add_trade() {
        const Expression test =
            maker_.below(2) == 0 ? Expression{"true", [](const Invocation&) { return 1U; }} : maker_.condition(0, true);
        const uint32_t traded = maker_.word_count - 1, distance = maker_.below(group_size);
        main_ += std::format("  if ({0}) tile[gl_LocalInvocationIndex] = v{1}; else v{1} *= 3u;\n  barrier();\n"
                             "  v{1} += tile[(gl_LocalInvocationIndex + {2}u) % {3}u];\n  barrier();\n",
                             test.text, traded, distance, group_size);
        for (Invocation& at : invocations_) {
            if (test.value(at) != 0)
                tiles_[at.id] = at.words[traded];
            else
                at.words[traded] *= 3;
        }
        for (Invocation& at : invocations_)
            at.words[traded] += tiles_[at.group * group_size + (at.id + distance) % group_size];
    }

    // Only where GLSL says which lanes take part: straight after a barrier, under one condition. The random numbers
    // are drawn in any case, so that the rest of the program is the same on a machine with no subgroups.
    void add_subgroup_operation() {
        const Expression test = maker_.condition(1, false), value = maker_.word(1, maker_.below(4) == 0);
        const SubgroupOperation& operation = subgroup_operations[maker_.below(std::size(subgroup_operations))];
        const uint32_t to = maker_.word_count - 2;
        if (!maker_.keeps_piece() || !with_subgroups_)
            return;
        main_ += std::format("  if ({}) v{} += {};\n", test.text, to, format_dynamic(operation.glsl, value.text));
        std::map<std::pair<uint32_t, uint32_t>, std::vector<Invocation*>> waves;
        for (Invocation& at : invocations_)
            if (test.value(at) != 0)
                waves[{at.group, at.id % group_size / 64}].push_back(&at);
        for (const auto& [wave, lanes] : waves) {
            std::vector<uint32_t> values;
            for (const Invocation* at : lanes)
                values.push_back(value.value(*at));
            for (size_t own = 0; own < lanes.size(); ++own)
                lanes[own]->words[to] += operation.meaning(values, own);
        }
    }

    // Every variable reaches the output.
    void finish() {
        const auto add = [&](const std::string& value, const std::string& loop = "") {
            main_ += std::format("  {}digest = digest * 31u + {};\n", loop, value);
        };
        main_ += "  uint digest = 0u;\n";
        for (uint32_t i = 0; i < maker_.word_count; ++i)
            add(std::format("v{}", i));
        for (uint32_t i = 0; i < ExpressionMaker::boolean_count; ++i)
            add(std::format("uint(b{})", i));
        for (uint32_t i = 0; const uint32_t size : maker_.array_sizes)
            add(ExpressionMaker::element(i++, "i"), std::format("for (uint i = 0u; i < {}u; i++) ", size));
        main_ += "  outputs[id] = digest;\n";

        const auto digest = [](uint32_t sum, const std::vector<uint32_t>& values) {
            for (const uint32_t value : values)
                sum = sum * 31 + value;
            return sum;
        };
        for (const Invocation& at : invocations_)
            program_.expected.push_back(
                std::accumulate(at.arrays.begin(), at.arrays.end(), digest(digest(0, at.words), at.booleans), digest));
    }

    StatementMaker maker_;
    const bool with_subgroups_;
    RandomProgram program_{};
    std::vector<Invocation> invocations_;
    std::array<uint32_t, size_t{RandomProgram::groups} * group_size> tiles_{};
    std::string globals_;
    std::string main_;
};

}

RandomProgram generate_program(uint32_t seed, bool with_subgroups, const std::set<unsigned>& left_out) {
    return ProgramMaker(seed, with_subgroups, left_out).run();
}

}
