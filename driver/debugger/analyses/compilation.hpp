// The compiler at work on one shader.

#pragma once

#include "driver/debugger/line_diff.hpp"
#include "driver/debugger/replay/debuggee.hpp"

namespace lanewise::debugger {

// What one run of a pass did.
struct PassRun {
    struct Line {
        std::string_view text;
        Change change = Change::kept;
        bool is_noted = false; // it is the same code, with a new comment
    };

    bool changes() const { return is_new_form || added + removed + noted != 0; }

    std::string_view pass;
    std::vector<Line> lines;
    size_t added = 0;
    size_t removed = 0;
    size_t noted = 0;
    bool is_new_form = false; // it wrote all afresh, as selection does
};

struct Compilation {
    // Throws an InputError.
    Compilation(const Debuggee::Step& step, const OpenOptions& options, const Target& target, bool keeps_runs);
    Compilation(const Compilation&) = delete;
    Compilation& operator=(const Compilation&) = delete;

    std::shared_ptr<const Code> code;
    std::vector<compiler::Statistic> statistics;
    std::vector<compiler::Statistic> usual_statistics; // with no pass left out
    std::vector<PassRun> runs;

private:
    std::vector<compiler::Dump> dumps_;
};

// An instruction that is there for the machine's sake, and the compiler's reason for it.
struct Reason {
    const Instruction* instruction = nullptr;
    std::string_view kind; // such as "wait" or "waterfall"
};
std::vector<Reason> reasons_in(const Code& code);

// The same options for another chip, whose compiler may lack some of the passes that are left out.
void retarget(OpenOptions& options, const Target& target);

// The usual chip of the machine that this code is not for.
const Target& other_machine(const Code& code);

}
