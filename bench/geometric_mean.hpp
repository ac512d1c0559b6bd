#pragma once

#include <cmath>

namespace lanewise::bench {

class GeometricMean {
public:
    // Returns the ratio.
    double add(double ours, double theirs = 1) {
        logarithms_ += std::log(ours / theirs);
        ++count_;
        return ours / theirs;
    }

    double value() const { return std::exp(logarithms_ / count_); }
    int count() const { return count_; }

private:
    double logarithms_ = 0;
    int count_ = 0;
};

}
