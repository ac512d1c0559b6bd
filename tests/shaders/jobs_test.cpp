// The expected values in jobs/ are worked out from the specifications.
#include "tests/shaders/every_way.hpp"

namespace lanewise::test {

TEST_CASE("the jobs pass") {
    for (const std::string& job : source_files("tests/shaders/jobs", ".yaml")) {
        CAPTURE(job);
        check_every_way(job);
    }
}

}
