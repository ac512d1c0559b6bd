#pragma once

#include "compiler/pipeline.hpp"

namespace lanewise::si::codegen {

const compiler::BackEnd& back_end();

}
