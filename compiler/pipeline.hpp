#pragma once

#include "compiler/mask_plan/mask_plan.hpp"
#include "compiler/passes/indirect_addressing.hpp"
#include "compiler/watch.hpp"

#include <functional>

namespace lanewise::compiler {

inline constexpr std::string_view every_pass = "all"; // for --dump

struct Pass {
    enum Need : uint8_t {
        required,    // no code can be made without it
        correctness, // the code runs without it, but wrongly, which is worth seeing once
        quality,     // runs even at -O0, but the code is right without it
        optimisation,
        debugging,
    };

    std::string_view name;
    Need need;
    std::string_view purpose;
};

// Applies --without, -O0 and --dump to the passes of one compilation.
class PassRunner {
public:
    explicit PassRunner(const Options& options) : options_(options) {}

    PassWatcher watcher;

    const Options& options() const { return options_; }
    bool optimises() const { return options_.optimise && !options_.debuggable; }
    bool is_enabled(const Pass& pass) const;

    // Called after a pass. One that runs several times is shown as it last left the code.
    void dump(const Pass& pass, const std::function<std::string()>& print);
    std::string dumps() const;
    std::vector<Dump> take_runs() { return std::move(runs_); }

    // For a pass that changes code in place, if that code has a `print`.
    template <class Code>
    void run(const Pass& pass, Code& code, void (*change)(Code&)) {
        if (!is_enabled(pass))
            return;
        change(code);
        dump(pass, [&] { return print(code); });
    }

private:
    const Options& options_;
    std::vector<Dump> runs_;
};

// The shader as a back end gets it.
struct PlannedShader {
    ir::Shader shader;
    ir::Divergence divergent;
    ir::ArrayPlan arrays;
    ir::MaskPlan masks;
};

struct BackEnd {
    ir::ArrayLimits array_limits;
    ir::BranchCosts branch_costs;
    bool has_votes = false;
    bool (*has_urcp)(Generation) = [](Generation) { return false; };
    std::span<const Pass> passes;
    Compiled (*generate)(PlannedShader& planned, PassRunner& runner);
};

struct SharedPass : Pass {
    bool (*run)(ir::Shader&) = nullptr; // unset for those that also need a BackEnd
};

std::span<const SharedPass> shared_passes();

void run_shared_passes(PlannedShader& planned, const BackEnd& back_end, PassRunner& runner);

}
