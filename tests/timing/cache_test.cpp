#include "simulator/timing/cache.hpp"
#include "tests/harness/harness.hpp"

#include <algorithm>
#include <random>

namespace lanewise::sim::timing {
namespace {

TEST_CASE("a cache of one set holds the lines that were used last") {
    for (const uint32_t ways : {1, 2, 4, 15, 16, 17, 40, 128}) {
        CAPTURE(ways);
        Cache cache(ways * line_bytes, ways);
        std::vector<std::pair<uint64_t, Cycle>> recent; // the oldest first
        std::mt19937_64 random(ways);
        unsigned wrong = 0, hits = 0;
        for (Cycle now = 1; now < 3000; ++now) {
            const uint64_t number = random() % (uint64_t{3} * ways) * 0x10'0001;
            const auto found = std::ranges::find(recent, number, &std::pair<uint64_t, Cycle>::first);
            const bool is_held = found != recent.end();
            const auto leaving = is_held ? found : recent.size() == ways ? recent.begin() : recent.end();
            wrong += cache.holds(number) != is_held;
            const auto [line, is_hit] = cache.look_up(number);
            wrong += is_hit != is_held || line.ready != (leaving == recent.end() ? 0 : leaving->second);
            hits += is_hit;
            if (leaving != recent.end())
                recent.erase(leaving);
            recent.emplace_back(number, line.ready = now);
        }
        CHECK(wrong == 0);
        CHECK(hits > 500);
    }
}

}
}
