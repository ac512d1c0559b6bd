// Myers, "An O(ND) Difference Algorithm and Its Variations" (1986).

#include "driver/debugger/line_diff.hpp"

#include <algorithm>

namespace lanewise::debugger {
namespace {

using Lines = std::vector<std::string_view>;

// For each diagonal from -d to d, how far into the old lines d changes can get.
using Front = std::vector<int>;

constexpr int most_changes = 3000; // the memory grows with its square

// Whether the best way onto the diagonal is by adding a line. `last` is the front of d - 1 changes.
bool comes_by_adding(const Front& last, int d, int diagonal) {
    return diagonal == -d || (diagonal != d && last[diagonal + d - 2] < last[diagonal + d]);
}

// Empty if it takes too many changes.
std::vector<Front> find_fronts(const Lines& before, const Lines& after) {
    std::vector<Front> fronts;
    for (int d = 0; d <= most_changes; ++d) {
        Front front(2 * d + 1);
        for (int diagonal = -d; diagonal <= d; diagonal += 2) {
            int& x = front[diagonal + d];
            if (d != 0)
                x = comes_by_adding(fronts.back(), d, diagonal) ? fronts.back()[diagonal + d]
                                                                : fronts.back()[diagonal + d - 2] + 1;
            while (x < std::ssize(before) && x - diagonal < std::ssize(after) && before[x] == after[x - diagonal])
                ++x;
            if (x == std::ssize(before) && x - diagonal == std::ssize(after)) {
                fronts.push_back(std::move(front));
                return fronts;
            }
        }
        fronts.push_back(std::move(front));
    }
    return {};
}

}

std::vector<Change> diff_lines(const Lines& before, const Lines& after) {
    const std::vector<Front> fronts = find_fronts(before, after);
    std::vector<Change> changes(fronts.empty() ? before.size() + after.size() : 0, Change::added);
    std::fill_n(changes.begin(), fronts.empty() ? before.size() : 0, Change::removed);
    for (int d = int(fronts.size()) - 1, diagonal = int(before.size() - after.size()); d >= 0; --d) {
        const bool adds = d != 0 && comes_by_adding(fronts[d - 1], d, diagonal);
        const int start = d == 0 ? 0 : adds ? fronts[d - 1][diagonal + d] : fronts[d - 1][diagonal + d - 2] + 1;
        changes.insert(changes.end(), size_t(fronts[d][diagonal + d] - start), Change::kept);
        if (d != 0)
            changes.push_back(adds ? Change::added : Change::removed);
        diagonal += adds ? 1 : -1;
    }
    std::ranges::reverse(changes);
    // Within a run of changes, what goes comes first.
    for (auto first = changes.begin(); first != changes.end();) {
        const auto end = std::find(first, changes.end(), Change::kept);
        std::sort(first, end, std::greater());
        first = end == changes.end() ? end : end + 1;
    }
    return changes;
}

uint32_t follow_line(uint32_t line, std::span<const Change> changes) {
    uint32_t old_lines = 0, new_lines = 0, rewritten = 0;
    for (auto change = changes.begin(); change != changes.end(); ++change) {
        if (*change != Change::added && ++old_lines == line) {
            const auto added =
                uint32_t(std::count(change, std::find(change, changes.end(), Change::kept), Change::added));
            return new_lines + 1 + (*change == Change::kept ? 0 : std::min(rewritten, std::max(added, 1U) - 1));
        }
        new_lines += *change != Change::removed;
        rewritten = *change == Change::removed ? rewritten + 1 : 0;
    }
    return line;
}

}
