#pragma once

#include "driver/job/job.hpp"
#include "driver/job/shader_test/words.hpp"

// A test's texture and image units, and the pictures that its commands put in them.
namespace lanewise::driver::shader_test {

class Textures {
public:
    explicit Textures(Job& job) : job_(job) {}

    // Each takes the rest of its command.
    void make(Words& line);
    void set_parameter(Words& line);
    void bind_image(Words& line);

    const ImageUnit& unit(uint32_t number, const Location& where) const;
    const std::vector<ImageUnit>& units() const { return units_; }

private:
    void bind(const ImageUnit& unit);

    Job& job_;
    std::vector<ImageUnit> units_; // the last one of a number is the most recently made
    uint32_t active_ = 0;
};

}
