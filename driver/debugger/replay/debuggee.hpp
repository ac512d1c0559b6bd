#pragma once

#include "driver/debugger/code/code.hpp"
#include "driver/debugger/control.hpp"
#include "driver/run/expectations.hpp"
#include "simulator/graphics/stage_waves.hpp"
#include "simulator/stepper.hpp"
#include "simulator/timing/chip.hpp"

namespace lanewise::debugger {

struct OpenOptions {
    driver::PrepareOptions preparing;
    sim::Options simulator;
    bool optimised = false; // the code that `lanewise run` runs, rather than code that records each variable
    std::vector<driver::Node> chip_changes;
};

// What a draw's fixed-function stages make of it.
struct PlannedDraw {
    const sim::Pipeline& pipeline;
    sim::Vertices vertices;
    std::optional<sim::PixelWaves> pixels;

    bool draws_to(uint64_t image_address) const;
};

// A job as the debugger sees it: one sequence of workgroups, numbered through all its dispatches and draws. Each vertex
// wave and each pixel wave counts as a workgroup. Nothing else in the debugger knows how a job is put together, and
// nothing changes this once it is made.
class Debuggee {
public:
    // A dispatch, or one of a draw's two shaders.
    struct Step {
        Stage stage() const { return code->program->header.stage; }
        uint64_t end_group() const { return first_group + group_count; }

        std::shared_ptr<const Code> code;
        const sim::Launch* launch = nullptr;
        uint64_t first_group = 0;
        uint64_t group_count = 0;
        const driver::ShaderSpec* shader = nullptr;
        size_t index = 0; // among all of the job's steps
        std::shared_ptr<const PlannedDraw> draw;
        uint64_t first_pixel_wave = 0; // among all of the job's
        // Its waves are pixel waves that store nothing, so none can tell if others have run.
        bool is_independent = false;
    };

    // Gives `memory` the job's data. A draw's waves are known only once it is rasterised, so this runs the job as far
    // as its last draw's pixels. Throws an InputError, or Interrupted.
    Debuggee(const std::string& job_path, OpenOptions given, sim::Memory& memory, Control& control);
    Debuggee(const Debuggee&) = delete;
    Debuggee& operator=(const Debuggee&) = delete;

    const std::string& path() const { return job_.job.path; }
    const OpenOptions& options() const { return options_; }
    const Target& target() const { return job_.target; }
    sim::timing::Chip chip() const;
    bool is_compiled() const;        // by any compiler, so that it can be made again for another machine
    bool can_keep_variables() const; // it is compiled by ours, which can make debuggable code
    std::span<const std::string> inputs() const { return job_.inputs; }
    std::span<const driver::Buffer> buffers() const { return job_.buffers; }
    const driver::Buffer* buffer_at(uint64_t address) const;
    const driver::Buffer* picture() const; // the image that the job draws last, if any
    bool is_bottom_up() const { return job_.api == Api::opengl; }

    std::span<const Step> steps() const { return steps_; }
    const Step& step_of(uint64_t group) const;
    uint64_t group_count() const { return steps_.back().end_group(); }
    uint64_t pixel_wave_count() const { return pixel_wave_count_; }
    uint64_t first_editable_group() const { return first_editable_group_; } // an earlier edit could move triangles
    Extent id_of(uint64_t group) const;
    std::optional<uint64_t> group_of(const Step& step, const Extent& id) const;
    std::span<const sim::Quad> quads_of(uint64_t group) const; // none unless it is a pixel wave
    std::string name_of(uint64_t group) const;                 // such as "Workgroup 3" or "Pixel wave 120"

    // The options must outlive it.
    std::unique_ptr<sim::Stepper> make_stepper(const Step& step, sim::Memory& memory, const sim::Options& options,
                                               sim::Fidelity fidelity) const;
    void start_group(uint64_t group, sim::Stepper& stepper) const;
    // Takes a finished pixel wave's pixels to their targets, and returns the lanes that are written.
    LaneMask finish_group(uint64_t group, const sim::Stepper& stepper, sim::Memory& memory) const;

    // Where R600's constant cache finds a dword.
    std::optional<uint64_t> constant_address(uint64_t group, unsigned bank, unsigned dword) const;

    // Of the job's expectations, only those on buffers and images are checked.
    size_t expectation_count() const;
    std::vector<const driver::Expectation*> last_expectations_of(const driver::Buffer& image) const; // after all waves

    // Does what lies between a finished step and the next, such as a clear, and returns the expectations that fail.
    // After the last, memory stays as that left it.
    std::vector<driver::Failure> finish_step(const Step& step, sim::Memory& memory) const;

private:
    // Something that the job does without running a wave.
    struct Chore {
        size_t after_steps;
        bool writes;
        std::function<std::vector<driver::Failure>(sim::Memory&)> run;
    };

    bool add_job_step(size_t index, sim::Memory* ahead, const sim::Options& options);
    bool add_draw(size_t index, sim::Memory& ahead, const sim::Options& options);
    void add_step(Step step, const std::shared_ptr<const Program>& program);
    void add_chore(size_t index, bool writes, std::function<std::vector<driver::Failure>(sim::Memory&)> run);
    std::vector<driver::Failure> do_chores(size_t after_steps, sim::Memory& memory) const;

    OpenOptions options_;
    driver::PreparedJob job_;
    std::vector<Step> steps_;
    std::vector<Chore> chores_;
    uint64_t pixel_wave_count_ = 0;
    uint64_t first_editable_group_ = 0;
    std::vector<driver::Failure> first_failures_; // of the chores before any step
};

// The job as the debugger runs it.
driver::PreparedJob prepare(const std::string& path, const OpenOptions& options);

}
