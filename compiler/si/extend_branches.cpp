// A branch reaches 128 KiB either way. Longer code is cut into stretches, with an island of `s_branch` instructions
// between each two, and a branch that has too far to go hops from island to island. Unlike s_setpc_b64, that needs no
// spare SGPRs and leaves SCC alone.
#include "compiler/si/passes.hpp"
#include "isa/si/encoding.hpp"

#include <format>
#include <map>

namespace lanewise::si::codegen {
namespace {

// In words. Any branch can cross two stretches and the islands beside them.
constexpr size_t stretch_words = 14000;

class Extender {
public:
    explicit Extender(Listing& listing) : listing_(listing), stretch_of_(listing.label_names.size()) {
        size_t words = 0;
        for (Entry& entry : listing.entries) {
            stretches_.resize(words / stretch_words + 1);
            if (entry.label)
                stretch_of_[size_t(*entry.label)] = stretches_.size() - 1;
            else
                words += size_in_words(entry.instruction);
            stretches_.back().push_back(std::move(entry));
        }
        islands_.resize(stretches_.size());
    }

    void run() {
        for (size_t stretch = 0; stretch < stretches_.size(); ++stretch)
            for (Entry& entry : stretches_[stretch])
                if (entry.target)
                    entry.target = next_stop(stretch, *entry.target);
        listing_.entries.clear();
        for (size_t stretch = 0; stretch < stretches_.size(); ++stretch) {
            std::ranges::move(stretches_[stretch], std::back_inserter(listing_.entries));
            if (!islands_[stretch].empty())
                write_island(islands_[stretch]);
        }
    }

private:
    struct Hop {
        Label at;
        Label to;
    };
    using Island = std::map<Label, Hop>; // by final destination

    Label make_label(std::string_view role) {
        listing_.label_names.push_back(std::format("{}{}", role, listing_.label_names.size()));
        return Label(listing_.label_names.size() - 1);
    }

    // Where a branch in or beside a stretch goes, on its way to `destination`. Island n follows stretch n.
    Label next_stop(size_t from, Label destination) {
        const size_t goal = stretch_of_[size_t(destination)];
        if (goal + 1 >= from && goal <= from + 1)
            return destination;
        Island& island = islands_[goal > from ? from : from - 1];
        if (!island.contains(destination))
            island[destination] = {make_label("hop"), next_stop(goal > from ? from + 1 : from - 1, destination)};
        return island.at(destination).at;
    }

    void write_island(const Island& island) {
        const SourceLine line = listing_.entries.back().line;
        const auto jump = [&](Label to, const char* why) {
            listing_.entries.push_back(
                {.instruction = {.opcode = Opcode::s_branch}, .target = to, .line = line, .remark = why});
        };
        const Label past = make_label("past");
        jump(past, "round the hops of long branches");
        for (const auto& [destination, hop] : island) {
            listing_.entries.push_back({.label = hop.at});
            jump(hop.to, "too far for one branch");
        }
        listing_.entries.push_back({.label = past});
    }

    Listing& listing_;
    std::vector<size_t> stretch_of_; // by label
    std::vector<std::vector<Entry>> stretches_;
    std::vector<Island> islands_;
};

}

void extend_branches(Listing& listing) {
    // No instruction is longer than two words.
    if (listing.entries.size() > stretch_words)
        Extender(listing).run();
}

}
