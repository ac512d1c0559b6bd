#include "compiler/backend/timeline.hpp"

#include <algorithm>

namespace lanewise::backend {
namespace {

constexpr uint32_t page_length = 4096;

// Calls `visit` for each of the cell's stays and each page that it touches, until that returns true.
template <class Pages, class Visitor>
bool any_page(Pages& pages, const Timeline& cell, Visitor visit) {
    for (const Interval stay : cell.stays())
        for (size_t page = stay.start / page_length; page < pages.size() && page * page_length < stay.end; ++page)
            if (visit(pages[page], stay))
                return true;
    return false;
}

}

// Most questions are about the latest stay.
size_t Timeline::first_ending_after(uint32_t time) const {
    if (stays_.empty() || stays_.back().end <= time)
        return stays_.size();
    if (stays_.back().start <= time)
        return stays_.size() - 1;
    return std::ranges::upper_bound(stays_, time, {}, &Stay::end) - stays_.begin();
}

// InlinedVector's own insert moves the later stays one at a time.
void Timeline::add(Stay stay) {
    const size_t place = first_ending_after(stay.start);
    stays_.push_back(stay);
    std::copy_backward(stays_.begin() + place, stays_.end() - 1, stays_.end());
    stays_[place] = stay;
}

bool Timeline::overlaps(Interval interval) const {
    const size_t first = first_ending_after(interval.start);
    return first < stays_.size() && stays_[first].start < interval.end;
}

bool Timeline::overlaps(const Timeline& other) const {
    if (other.stays_.size() > stays_.size())
        return other.overlaps(*this);
    return std::ranges::any_of(other.stays_, [&](Interval theirs) { return overlaps(theirs); });
}

void Timeline::find_overlapping_bundles(Interval interval, std::vector<uint32_t>& bundles) const {
    for (size_t at = first_ending_after(interval.start); at < stays_.size() && stays_[at].start < interval.end; ++at)
        bundles.push_back(stays_[at].bundle);
}

void RegisterUse::add(const Timeline& cell, uint32_t bundle) {
    if (const size_t last = cell.stays().empty() ? 0 : cell.stays().back().end / page_length; last >= pages_.size())
        pages_.resize(last + 1);
    any_page(pages_, cell, [&](Timeline& page, Interval stay) { return page.add({stay, bundle}), false; });
}

void RegisterUse::remove(const Timeline& cell) {
    any_page(pages_, cell, [](Timeline& page, Interval stay) { return page.remove(stay), false; });
}

bool RegisterUse::overlaps(const Timeline& cell) const {
    return any_page(pages_, cell, [](const Timeline& page, Interval stay) { return page.overlaps(stay); });
}

void RegisterUse::find_overlapping_bundles(const Timeline& cell, std::vector<uint32_t>& bundles) const {
    any_page(pages_, cell,
             [&](const Timeline& page, Interval stay) { return page.find_overlapping_bundles(stay, bundles), false; });
}

}
