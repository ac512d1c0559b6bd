#include "driver/debugger/analyses/frame.hpp"

#include "driver/graphics/formats.hpp"
#include "driver/graphics/pixels.hpp"
#include "driver/wording.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::debugger {
namespace {

constexpr uint64_t chunk = 1 << 18; // of instructions, between looks at the Control

enum Source : uint8_t { nothing, rejected_fragment, written_fragment };

void run_whole(const Debuggee& job, const Debuggee::Step& step, sim::Memory& memory, const sim::Options& options,
               Control& control) {
    const std::unique_ptr<sim::Stepper> stepper = job.make_stepper(step, memory, options, sim::Fidelity::results);
    for (uint64_t group = step.first_group; group < step.end_group(); ++group) {
        job.start_group(group, *stepper);
        do
            control.throw_if_interrupted();
        while (stepper->advance(chunk) == sim::GroupStatus::running);
        job.finish_group(group, *stepper, memory);
    }
    job.finish_step(step, memory);
}

// Watches only the instructions that assign the variable or discard, and the one at which it is read.
class FrameReader {
public:
    FrameReader(const Debuggee& job, const FrameQuery& query, sim::Memory& memory, const sim::Options& options)
        : job_(job), step_(job.steps()[query.step]), query_(query), memory_(memory),
          execution_(*step_.code, job.make_stepper(step_, memory, options, sim::Fidelity::every_step), 1),
          values_(query.places.size()) {
        const Code& code = *step_.code;
        const auto is_wanted = [&](const DebugInfo::Assignment& assignment) {
            return !query.places[0].is_register() &&
                   assignment.variable == code.variables[query.places[0].number].variable;
        };
        for (const Instruction& each : code.instructions) {
            const bool discards = each.explanation && each.explanation->predication.discards;
            if (each.address == query.address || discards || std::ranges::any_of(each.assignments, is_wanted))
                watched_.push_back(each.address);
        }
        std::ranges::sort(watched_);
    }

    FrameValues run(Control& control) {
        const sim::Rectangle& area = step_.draw->pipeline.scissor;
        FrameValues frame{query_.title, uint32_t(area.right), uint32_t(area.end_row)};
        frame.has_value.resize(size_t{frame.width} * frame.height);
        for (size_t index = 0; index < query_.places.size(); ++index)
            frame.channels.push_back({step_.code->name_of(query_.places[index]), query_.types[index],
                                      std::vector<uint32_t>(frame.has_value.size())});
        for (uint64_t group = step_.first_group; group < step_.end_group(); ++group) {
            control.group = group - step_.first_group;
            run_wave(group, control);
            keep(frame, job_.quads_of(group), job_.finish_group(group, execution_.stepper(), memory_));
        }
        frame.measure();
        return frame;
    }

private:
    void run_wave(uint64_t group, const Control& control) {
        sim::Stepper& stepper = execution_.stepper();
        job_.start_group(group, stepper);
        execution_.forget();
        lanes_ = 0;
        while (stepper.status() == sim::GroupStatus::running) {
            control.throw_if_interrupted();
            const uint32_t address = stepper.progress(0).pc;
            if (address == query_.address)
                read(stepper.exec(0) & execution_.valid_pixels(0));
            if (std::ranges::binary_search(watched_, address))
                execution_.step();
            else
                stepper.advance_towards(watched_);
        }
        if (!query_.address)
            read(all_lanes);
    }

    void read(LaneMask lanes) {
        const Place first = query_.places[0];
        lanes &= first.is_register() ? all_lanes : execution_.notes(0).variables[first.number].known;
        lanes_ |= lanes;
        for (size_t index = 0; index < values_.size(); ++index) {
            const LaneValues row = execution_.row(0, query_.places[index]);
            for (const unsigned lane : sim::EachLane{lanes})
                values_[index][lane] = row[lane];
        }
    }

    void keep(FrameValues& frame, std::span<const sim::Quad> quads, LaneMask written) const {
        for (unsigned lane = 0; lane < 4 * quads.size(); ++lane) {
            if (!has_lane(quads[lane / 4].covered, lane % 4))
                continue;
            const Pixel pixel = pixel_of(quads[lane / 4], lane);
            const size_t at = size_t{pixel.row} * frame.width + pixel.x;
            const bool is_written = has_lane(written, lane);
            if (!is_written && (frame.has_value[at] == written_fragment || !has_lane(lanes_, lane)))
                continue;
            frame.has_value[at] = !has_lane(lanes_, lane) ? nothing : is_written ? written_fragment : rejected_fragment;
            for (size_t index = 0; index < values_.size(); ++index)
                frame.channels[index].bits[at] = values_[index][lane];
        }
    }

    const Debuggee& job_;
    const Debuggee::Step& step_;
    const FrameQuery& query_;
    sim::Memory& memory_;
    Execution execution_;
    std::vector<uint32_t> watched_;
    std::vector<LaneValues> values_; // these two are of the present wave
    LaneMask lanes_ = 0;
};

std::optional<sim::Element> first_unmet(std::span<const driver::Expectation* const> expectations,
                                        const sim::Image& image, Pixel pixel, const sim::Element& actual) {
    for (const driver::Expectation* each : expectations) {
        if (const auto wanted = driver::expected_instead(*each, image, pixel.x, pixel.row, actual))
            return wanted;
    }
    return std::nullopt;
}

}

void FrameValues::measure(double outliers) {
    for (Channel& channel : channels) {
        std::vector<double> numbers;
        for (size_t at = 0; at < has_value.size(); ++at) {
            if (const double number = to_number(channel.bits[at], channel.type);
                has_value[at] != 0 && std::isfinite(number))
                numbers.push_back(number);
        }
        if (numbers.empty())
            continue;
        const auto top = numbers.end() - 1 - ptrdiff_t(outliers * double(numbers.size()));
        std::ranges::nth_element(numbers, top);
        channel.low = std::ranges::min(numbers);
        channel.high = *top;
    }
}

std::optional<std::string> FrameValues::text_at(Pixel pixel) const {
    const size_t at = size_t{pixel.row} * width + pixel.x;
    if (pixel.x >= width || pixel.row >= height || has_value[at] == 0)
        return std::nullopt;
    std::vector<std::string> texts;
    for (const Channel& channel : channels)
        texts.push_back(format_within(channel.bits[at], channel.type, channel.type == ValueType::f32 ? 8 : 11));
    return texts.size() == 1 ? texts[0] : "(" + join(texts, ", ") + ")";
}

FrameValues values_over_frame(const std::string& path, const OpenOptions& options, const FrameQuery& query,
                              Control& control) {
    sim::Memory memory;
    const Debuggee job(path, options, memory, control);
    const auto is_there = [&](Place place) {
        return place.is_register() || place.number < job.steps()[query.step].code->variables.size();
    };
    if (query.step >= job.steps().size() || job.steps()[query.step].stage() != Stage::fragment ||
        !std::ranges::all_of(query.places, is_there))
        throw InputError({}, "the job's files have changed");
    sim::Options unchecked = options.simulator;
    unchecked.check = sim::CheckLevel::none;
    for (const Debuggee::Step& step : job.steps().first(query.step))
        run_whole(job, step, memory, unchecked, control);
    return FrameReader(job, query, memory, unchecked).run(control);
}

std::optional<sim::Element> expected_instead(const Debuggee& job, const Snapshot& memory, const driver::Buffer& image,
                                             Pixel pixel) {
    return first_unmet(job.last_expectations_of(image), *image.image, pixel, read_pixel(memory, image, pixel));
}

FrameValues errors_in(const Debuggee& job, const Snapshot& memory, const driver::Buffer& image,
                      const Control& control) {
    const std::vector<const driver::Expectation*> expectations = job.last_expectations_of(image);
    const driver::NumberType type = driver::value_type(image.image->format);
    FrameValues frame{"", image.image->size[0], image.image->size[1], {{"error"}}};
    for (uint32_t row = 0; row < frame.height; ++row) {
        control.throw_if_interrupted();
        for (uint32_t x = 0; x < frame.width; ++x) {
            const sim::Element actual = read_pixel(memory, image, {x, row});
            const std::optional<sim::Element> wanted = first_unmet(expectations, *image.image, {x, row}, actual);
            double error = 0;
            for (unsigned index = 0; wanted && index < image.image->format.components(); ++index)
                error = std::max(std::abs(to_double(actual[index], type) - to_double((*wanted)[index], type)), error);
            frame.has_value.push_back(wanted.has_value());
            frame.channels[0].bits.push_back(std::bit_cast<uint32_t>(float(error)));
        }
    }
    frame.measure();
    frame.channels[0].low = 0;
    frame.title = driver::counted(uint64_t(std::ranges::count(frame.has_value, 1)), "wrong pixel");
    return frame;
}

sim::Element read_pixel(const Snapshot& memory, const driver::Buffer& image, Pixel pixel) {
    std::array<char, sizeof(sim::Element)> texel{};
    memory.copy(address_of(image, pixel), std::span(texel).first(image.image->format.bytes()));
    return sim::read_element(image.image->format, texel.data());
}

}
