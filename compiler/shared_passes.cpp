// The machine-independent half of the compiler. run_shared_passes, at the end, gives the order.
#include "compiler/analysis/loops.hpp"
#include "compiler/ir/text.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/pipeline.hpp"
#include "isa/features.hpp"

#include <algorithm>

namespace lanewise::compiler {
namespace {

// clang-format off
constexpr SharedPass translation{{"translate", Pass::required, "turns SPIR-V into structured IR, inlining calls"}};
constexpr SharedPass keeping{{"keep-variables", Pass::debugging, "records each assignment for the debugger"}, ir::keep_variables};
constexpr SharedPass promotion{{"promote-variables", Pass::required, "builds SSA form"}, ir::promote_variables};
constexpr SharedPass folding{{"fold", Pass::optimisation, "computes constants and simplifies algebra"}, ir::fold};
constexpr SharedPass control_flow{{"simplify-control-flow", Pass::optimisation, "removes needless ifs, loops and phis"}, ir::simplify_control_flow};
constexpr SharedPass numbering{{"number-values", Pass::optimisation, "reuses results that are already computed"}, ir::number_values};
constexpr SharedPass dead_code{{"remove-dead-code", Pass::quality, "drops what no store depends on"}, ir::remove_dead_code};
constexpr SharedPass unrolling{{"unroll-loops", Pass::optimisation, "writes out short counted loops"}, ir::unroll_loops};
constexpr SharedPass lane_reads{{"fold-lane-reads", Pass::optimisation, "drops lane reads of uniform values"}, ir::fold_lane_reads};
constexpr SharedPass bounding{{"fold-ranges", Pass::optimisation, "drops tests, clamps and masks that the values' ranges make needless"}, ir::fold_ranges};
constexpr SharedPass division{{"lower-division", Pass::required, "divides integers by multiplying"}};
constexpr SharedPass integer_gathers{{"lower-integer-gather", Pass::correctness, "shifts a gather of integers by the half texel that the hardware leaves out"}, ir::lower_integer_gather};
constexpr SharedPass discarding{{"lower-discard", Pass::required, "makes discarded lanes helpers, and lets them out of loops"}};
constexpr SharedPass hoisting{{"hoist-invariants", Pass::optimisation, "moves unchanging work out of loops"}, ir::hoist_invariants};
constexpr SharedPass strength{{"reduce-strength", Pass::optimisation, "steps addresses through a loop rather than multiplying"}, ir::reduce_strength};
constexpr SharedPass grouping{{"group-trips", Pass::optimisation, "makes several trips of a short loop at once"}, ir::group_trips};
constexpr SharedPass rotation{{"rotate-loops", Pass::optimisation, "moves each loop's test to its bottom"}, ir::rotate_loops};
constexpr SharedPass sinking{{"sink", Pass::optimisation, "moves arithmetic into the arm that uses it"}, ir::sink};
constexpr SharedPass offsets{{"fold-offsets", Pass::optimisation, "moves constant parts of addresses into accesses"}, ir::fold_offsets};
constexpr SharedPass indirection{{"indirect-addressing", Pass::quality, "keeps indexed arrays in registers rather than scratch"}};
constexpr SharedPass flattening{{"flatten", Pass::optimisation, "turns short ifs into selects, by the mask plan's cost model"}};
constexpr SharedPass fusing{{"fuse-doubles", Pass::optimisation, "joins a product of doubles and a sum"}, ir::fuse_doubles};
constexpr SharedPass merging{{"merge-accesses", Pass::optimisation, "joins neighbouring loads and stores"}, ir::merge_accesses};
constexpr SharedPass divergence{{"divergence", Pass::required, "finds the values that are the same in all lanes"}};
constexpr SharedPass masking{{"mask-plan", Pass::correctness, "works out which lanes run each block"}};
// clang-format on

constexpr std::array all_passes{translation, keeping,    promotion,  folding,  control_flow,    numbering,  dead_code,
                                unrolling,   lane_reads, bounding,   division, integer_gathers, discarding, offsets,
                                indirection, flattening, hoisting,   strength, grouping,        rotation,   fusing,
                                sinking,     merging,    divergence, masking};

// Real shaders settle in two or three rounds, and the code is right after any.
constexpr int most_rounds = 8;

class Driver {
public:
    Driver(ir::Shader& shader, PassRunner& runner) : shader_(shader), runner_(runner) {}

    bool run(const SharedPass& pass) { return run(pass, pass.run); }

    bool run(const Pass& pass, const std::function<bool(ir::Shader&)>& change) {
        if (!runner_.is_enabled(pass))
            return false;
        const bool changed = change(shader_);
        if (runner_.options().validate)
            ir::validate(shader_);
        if (runner_.watcher)
            runner_.watcher(pass.name, shader_);
        runner_.dump(pass, [&] { return print(shader_); });
        return changed;
    }

    // Unoptimised code keeps a loop that does nothing, since it may be one that never ends.
    void remove_dead_code() { run(dead_code, runner_.optimises() ? dead_code.run : ir::remove_dead_code_but_loops); }

    // Another round pays only if code has moved between blocks, or out of a variable.
    void clean_up() {
        for (int round = 0; round < most_rounds; ++round) {
            run(folding);
            run(numbering);
            remove_dead_code();
            const bool reshaped = run(control_flow);
            if (!run(promotion) && !reshaped)
                break;
        }
    }

    // Returns whether there is more to clean up.
    bool optimise_loops() {
        run(hoisting);
        if (run(strength))
            remove_dead_code();
        const bool grouped = run(grouping);
        if (!run(rotation) && !grouped)
            return false;
        run(hoisting);
        return true;
    }

    // A copy has its instructions side by side in the host's memory again, which matters to a long shader.
    void compact() {
        constexpr size_t fewest_values = 20000;
        if (shader_.values.size() >= fewest_values)
            shader_.body = ir::Block(shader_.body);
    }

    bool has_loops() const {
        return std::ranges::any_of(shader_.body.instructions,
                                   [](const ir::Instruction& each) { return any_within(each, ir::repeats); });
    }

private:
    ir::Shader& shader_;
    PassRunner& runner_;
};

}

std::span<const SharedPass> shared_passes() { return all_passes; }

void run_shared_passes(PlannedShader& planned, const BackEnd& back_end, PassRunner& runner) {
    ir::Shader& shader = planned.shader;
    Driver driver(shader, runner);

    driver.run(translation, [](ir::Shader&) { return false; });
    driver.run(keeping);
    driver.run(promotion);
    driver.compact();
    driver.remove_dead_code();
    driver.run(control_flow);
    driver.clean_up();
    // Unrolling an outer loop can fix an inner one's bounds.
    for (int round = 0; round < 2 && driver.run(unrolling); ++round)
        driver.clean_up();
    bool changed = driver.run(lane_reads);
    changed |= driver.run(bounding);
    const Generation generation = runner.options().target.generation;
    changed |= driver.run(division, [&](auto&) { return lower_division(shader, back_end.has_urcp(generation)); });
    changed |= driver.run(integer_gathers);
    const ir::LaneAbilities can{back_end.has_votes, has_feature(generation, Feature::fine_derivatives)};
    if (driver.run(discarding, [&](auto&) { return lower_discard(shader, can); }))
        changed |= driver.run(promotion);
    if (!shader.variables.empty())
        changed |= driver.run(offsets);
    changed |= driver.run(indirection, [&](auto&) { return expand_small_indexing(shader, back_end.array_limits); });
    if (changed)
        driver.clean_up();
    changed = driver.run(flattening, [&](auto&) { return flatten(shader, back_end.branch_costs); });
    changed |= driver.has_loops() && driver.optimise_loops();
    if (changed)
        driver.clean_up();
    driver.compact();
    if (driver.run(offsets)) {
        driver.run(numbering);
        driver.remove_dead_code();
    }
    if (driver.run(fusing))
        driver.remove_dead_code();
    driver.run(sinking);
    driver.run(merging);

    ir::ArrayLimits in_registers = runner.is_enabled(indirection) ? back_end.array_limits : ir::ArrayLimits{};
    if (const unsigned most = runner.options().max_registers; most < Options().max_registers)
        in_registers.all_arrays = std::min(in_registers.all_arrays, (most - fewest_registers) / 2 + 8);
    planned.arrays = place_arrays(shader, in_registers);
    runner.dump(indirection, [&] { return print(shader, planned.arrays); });
    planned.divergent = find_divergence(shader);
    runner.dump(divergence, [&] { return print(shader, planned.divergent); });
    // With no plan, the whole wave follows any lane that takes a branch.
    planned.masks = plan_masks(shader, runner.is_enabled(masking) ? planned.divergent : ir::Divergence());
    runner.dump(masking, [&] { return print(shader, planned.masks); });
}

}
