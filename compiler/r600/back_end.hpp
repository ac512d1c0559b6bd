#pragma once

#include "compiler/pipeline.hpp"

namespace lanewise::r600::codegen {

const compiler::BackEnd& back_end();

}
