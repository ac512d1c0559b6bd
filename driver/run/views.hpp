#pragma once

#include "driver/prepare/prepared_job.hpp"

// A buffer's or a register's contents, for people to read.
namespace lanewise::driver {

struct View {
    struct Row {
        std::string name; // such as "particles[3]", or "sums[8..15]" for several plain numbers
        std::string value;
    };

    std::string name;
    std::vector<Row> rows;
    bool is_cut_short = false;
};

// By the shader's layout, unless the job gave the buffer a type that the shader does not read it as.
View view_of(const Buffer& buffer, std::string_view bytes, size_t max_rows);

// Registers have no types, so each value is shown as what it looks like.
View view_of_registers(const std::string& name, RegisterName registers, std::string_view bytes, size_t max_rows);

}
