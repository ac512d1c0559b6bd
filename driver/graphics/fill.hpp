#pragma once

#include "driver/prepare/preparation.hpp"

// The step that writes one pattern over part of a buffer or an image: a clear, or an upload.
namespace lanewise::driver {

struct Fill : Command {
    uint64_t address = 0; // of the buffer
    uint64_t offset = 0;
    uint64_t bytes = 0;
    std::string pattern;

    std::vector<std::shared_ptr<const Program>> programs() const override { return {}; }

    Outcome run(sim::Memory& memory, const sim::Options& /*options*/) const override {
        if (bytes != 0)
            repeat_into(memory.bytes(address).subspan(offset, bytes), pattern);
        return {};
    }
};

// With no buffer, the step does nothing but have its shaders compiled and its expectations checked.
struct FillSpec : Action {
    std::string buffer;
    Fill fill;

    std::shared_ptr<const Command> prepare(Preparation& preparation, size_t /*step*/) const override {
        auto placed = std::make_shared<Fill>(fill);
        placed->address = buffer.empty() ? 0 : preparation.result().buffer(buffer).address;
        return placed;
    }
};

}
