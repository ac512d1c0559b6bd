#include "driver/prepare/prepared_job.hpp"

#include "driver/job/load.hpp"
#include "driver/prepare/preparation.hpp"

#include <algorithm>

namespace lanewise::driver {

const Buffer& PreparedJob::buffer(std::string_view name, const Location& where) const {
    std::vector<std::string_view> names;
    for (const Buffer& each : buffers) {
        if (each.name == name)
            return each;
        names.push_back(each.name);
    }
    fail_unknown(where, "buffer", name, names);
}

void PreparedJob::note_drawn(uint64_t image_address) {
    Buffer& drawn = *std::ranges::find(buffers, image_address, &Buffer::address);
    drawn.written = true;
    picture = drawn.name;
}

PreparedJob prepare(Job job, const PrepareOptions& options) { return Preparation(std::move(job), options).run(); }

PreparedJob prepare_file(const std::string& path, const PrepareOptions& options) {
    return prepare(load_job(path, options.target), options);
}

}
