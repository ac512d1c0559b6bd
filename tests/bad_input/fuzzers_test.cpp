#include "support/files.hpp"
#include "tests/fuzz/fuzzers.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>

namespace lanewise::test {

// Otherwise a fuzzer could go on for hours without getting past a fault in its own job.
TEST_CASE("many of each fuzzer's seeds go all the way") {
    for (const fuzz::Fuzzer& fuzzer : fuzz::all_fuzzers()) {
        CAPTURE(fuzzer.name);
        const std::vector<std::string> seeds = fuzzer.seeds();
        CHECK(std::ranges::count_if(seeds, fuzzer.run) * 3 > std::ssize(seeds));
    }
}

TEST_CASE("the inputs that once showed a fault no longer do") {
    for (const std::string& path : source_files("tests/fuzz/kept", "")) {
        CAPTURE(path);
        const std::string name = path.substr(path.rfind('/') + 1);
        const auto fuzzer = std::ranges::find(fuzz::all_fuzzers(), name.substr(0, name.find('-')), &fuzz::Fuzzer::name);
        REQUIRE(fuzzer != fuzz::all_fuzzers().end());
        CHECK_NOTHROW(fuzzer->run(read_bytes(path)));
    }
}

}
