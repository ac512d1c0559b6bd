#pragma once

#include "simulator/check/shadow.hpp"

// What is defined when a wave and its workgroup start: only what the launch gives them.
namespace lanewise::sim {

class Kernel;

WaveShadow first_shadow(const Kernel& kernel, LaneMask launched);
void restart_shadow(WaveShadow& shadow, const WaveShadow& first);
void restart_shadow(const Kernel& kernel, GroupShadow& shadow);

}
