#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lanewise::bench {

// A compute shader that can be made as long as is wanted, by repeating one statement.
struct LongShader {
    std::string_view name;
    std::string_view statement; // {0} is its number
    std::string_view before = "";
    std::string_view after = "";

    std::string source(unsigned statements) const;
};

const std::vector<LongShader>& long_shaders();

}
