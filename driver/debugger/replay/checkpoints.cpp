#include "driver/debugger/replay/checkpoints.hpp"

namespace lanewise::debugger {

void Checkpoints::add(Checkpoint checkpoint) {
    const Time time = checkpoint.time;
    const auto [entry, is_new] = all_.emplace(time, std::move(checkpoint));
    bytes_ += is_new ? cost_of(entry) : 0;
    if (bytes_ > budget_)
        thin_out(time);
}

// One at tick 0 holds the state from before any edit there.
void Checkpoints::drop_after_edit_at(Time time) {
    all_.erase(time.tick == 0 ? all_.upper_bound(time) : all_.lower_bound(time), all_.end());
    count_bytes();
}

Time Checkpoints::before(const Moment& moment) const {
    Time best{moment.group, 0};
    for (auto entry = all_.upper_bound(best); entry != all_.end() && entry->first.group == moment.group; ++entry) {
        if (!is_before(*entry->second.execution, moment))
            break;
        best = entry->first;
    }
    return best;
}

size_t Checkpoints::cost_of(Entry entry) const {
    if (entry == all_.begin())
        return 0;
    const Checkpoint& checkpoint = entry->second;
    return sizeof(Checkpoint) + checkpoint.memory->bytes_beyond(*std::prev(entry)->second.memory) +
           (checkpoint.execution ? checkpoint.execution->bytes() : 0);
}

void Checkpoints::count_bytes() {
    bytes_ = 0;
    for (auto entry = all_.cbegin(); entry != all_.cend(); ++entry)
        bytes_ += cost_of(entry);
}

// Every other one goes. Each round halves the older ones again, so their spacing grows with their age.
void Checkpoints::thin_out(Time newest) {
    bool drops = false;
    for (auto entry = all_.begin(); entry != all_.end(); drops = !drops)
        entry = drops && entry->first != newest ? all_.erase(entry) : std::next(entry);
    count_bytes();
}

bool is_before(const Execution& execution, const Moment& moment) {
    return execution.stepper().progress(moment.wave).steps < moment.step && !execution.has_ended(moment.wave);
}

}
