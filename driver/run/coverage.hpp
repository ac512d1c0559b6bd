#pragma once

#include "simulator/simulator.hpp"

// Which of a job's instructions no wave executed.
namespace lanewise::driver {

// Instructions that follow one another on one line of source, and that no wave executed.
struct Unexecuted {
    Location where;
    uint32_t address = 0; // of the first
    uint32_t count = 0;
};

// The source line of an address. `file` stands in for the source of code that has no lines.
Location location_in(const Program& program, uint32_t address, const std::string& file);

class JobCoverage {
public:
    // Steps that run the same code add to one coverage. The program must outlive this.
    void add(const Program& program, const std::string& file, const sim::Coverage& coverage);

    size_t instructions() const;
    std::vector<Unexecuted> unexecuted() const;

private:
    struct Covered {
        const Program* program;
        std::string file;
        sim::Coverage coverage;
    };

    std::vector<Covered> programs_;
};

}
