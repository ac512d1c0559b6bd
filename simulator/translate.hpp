#pragma once

#include "simulator/engine/translation.hpp"

namespace lanewise::sim {

// Decodes the program for its machine. R600's constants are read from `memory` now, as the chip's constant cache would
// keep them for the dispatch. Throws an InputError if the hardware could not launch the program.
Translation translate(const Program& program, const Launch& launch, Memory& memory, const Options& options,
                      Fidelity fidelity = Fidelity::results);

namespace si {
Translation translate(const Program& program, const Launch& launch, Memory& memory, const Options& options,
                      Fidelity fidelity);
}

namespace r600 {
Translation translate(const Program& program, const Launch& launch, Memory& memory, const Options& options,
                      Fidelity fidelity);
}

}
