#pragma once

#include "driver/run/run.hpp"

// Mesa's llvmpipe, as the peer of the graphics tests and of the pixel benchmark.
namespace lanewise::bench {

// Has OpenGL compile a job's shaders and take its buffers and images. It draws on the calling thread.
class Llvmpipe {
public:
    // llvmpipe's own choice for 8-bit textures keeps only 8 bits. The first object of a process decides for all.
    enum class Filtering : uint8_t { its_own, precise };

    // `job` must outlive this. Throws an InputError if OpenGL cannot be started, or refuses anything.
    Llvmpipe(const driver::PreparedJob& job, Filtering filtering);
    ~Llvmpipe();

    std::string description() const;

    // Runs all of the job's steps, and waits for them. The first time, that includes making the host's code.
    void draw();

    // The job's memory, with the images that the draws have left.
    sim::Memory read_back() const;

private:
    class Replay;

    std::unique_ptr<Replay> replay_;
};

// One for each written image that differs by more than `tolerance`. A hundredth of the pixels may: those whose centres
// are within rounding of an edge between triangles, texels or levels.
std::vector<driver::Failure> compare_images(const driver::PreparedJob& job, const sim::Memory& ours,
                                            const sim::Memory& theirs, double tolerance);

}
