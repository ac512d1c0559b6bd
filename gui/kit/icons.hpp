#pragma once

#include "gui/kit/draw.hpp"

namespace lanewise::gui {

enum class Icon : uint8_t {
    left,
    right,
    down,
    step_back,
    step,
    run_back,
    run,
    restart,
    pause,
    pointer, // to the next instruction
    dot,
    ring,
    diamond,
    warning,
    tick,
    cross,
    folder,
    file,
};

// In the middle of the box.
void icon(Box box, Icon which, Colour colour);

}
