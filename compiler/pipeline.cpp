#include "compiler/pipeline.hpp"

#include <algorithm>

namespace lanewise::compiler {
namespace {

bool names(const std::vector<std::string>& list, std::string_view name) {
    return std::ranges::find(list, name) != list.end();
}

}

bool PassRunner::is_enabled(const Pass& pass) const {
    if (names(options_.without, pass.name))
        return false;
    return pass.need == Pass::debugging ? options_.debuggable : pass.need != Pass::optimisation || optimises();
}

void PassRunner::dump(const Pass& pass, const std::function<std::string()>& print) {
    if (names(options_.dump, pass.name) || names(options_.dump, every_pass))
        runs_.push_back({pass.name, print()});
}

std::string PassRunner::dumps() const {
    std::string text;
    for (auto run = runs_.begin(); run != runs_.end(); ++run)
        if (!std::ranges::contains(run + 1, runs_.end(), run->pass, &Dump::pass))
            text += std::format("; ---- after {} ----\n{}\n", run->pass, run->code);
    for (const std::string& name : options_.dump)
        if (name != every_pass && !std::ranges::contains(runs_, name, &Dump::pass))
            text += std::format("; ---- {} did not run ----\n\n", name);
    return text;
}

}
