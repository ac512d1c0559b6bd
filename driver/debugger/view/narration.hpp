#pragma once

#include "driver/debugger/view/view.hpp"

// What is going on, in plain words, for someone who does not know the machine.
namespace lanewise::debugger {

struct Narration {
    enum class Kind : uint8_t { instruction, lanes, stop, finding };

    Kind kind = Kind::instruction;
    std::string text;
};

// The one most telling thing: why the run stopped, how the active lanes changed, or what the next instruction does.
Narration narrate(const View& view);

// What the next instruction waits for. Empty unless it is an s_waitcnt.
std::string describe_wait(const View& view);

// Such as "Workgroup 3, wave 1, step 20", with `separator` between the parts.
std::string describe_moment(const Debuggee& debuggee, const Moment& moment, std::string_view separator);

// Such as "at a barrier".
std::string_view describe_status(const WaveState& state, uint32_t wave);

}
