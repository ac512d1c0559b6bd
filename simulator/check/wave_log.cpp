#include "simulator/check/wave_log.hpp"

#include "support/real_literal.hpp"

#include <algorithm>
#include <cmath>

namespace lanewise::sim {
namespace {

// Registers have no types, so this goes by what the bits look like.
std::string format_word(uint32_t bits) {
    const float as_float = arith::from_bits<float>(bits);
    if (const auto as_integer = int32_t(bits); as_integer > -0x100000 && as_integer < 0x1000000)
        return std::to_string(as_integer);
    return std::abs(as_float) >= 1e-6F && std::abs(as_float) < 1e9F ? format_real_literal(as_float)
                                                                    : std::format("{:#010x}", bits);
}

// Such as "[0-3] 7, [4-63] 0 to 236 by 4".
std::string format_lanes(const Row& row, LaneMask lanes) {
    std::string text;
    while (lanes != 0) {
        const unsigned first = first_lane(lanes), end = first + std::countr_one(lanes >> first);
        const uint32_t step = first + 1 < end ? row[first + 1] - row[first] : 0;
        unsigned last = first;
        while (last + 1 < end && row[last + 1] - row[last] == step)
            ++last;
        last = step != 0 && (last < first + 2 || step + 0x10000 > 0x20000) ? first : last;
        text += std::format("{}[{}{}] {}", text.empty() ? "" : ", ", first,
                            last == first ? "" : std::format("-{}", last), format_word(row[first]));
        if (step != 0 && last != first)
            text += std::format(" to {} by {}", format_word(row[last]), int32_t(step));
        lanes &= ~lowest_lanes(last + 1);
    }
    return text;
}

// A lane that has just become defined has changed too, even if it was zero all along.
std::string format_changes(const Translation& translation, const Wave& before, const Wave& after) {
    const bool has_shadow = translation.checks.tracks_values;
    std::string text;
    for (ScalarSlot slot = 0; slot < slots::reset_count; ++slot) {
        if (before.scalars[slot] == after.scalars[slot] &&
            (!has_shadow || before.shadow.scalars[slot] == after.shadow.scalars[slot]))
            continue;
        if (const std::string name = translation.code->scalar_name(slot); !name.empty())
            text += std::format("    {} = {:#x}\n", name, after.scalars[slot]);
    }
    for (uint32_t number = 0; number < translation.row_of_register.size(); ++number) {
        const uint32_t row = translation.row_of_register[number];
        if (row == Translation::no_row)
            continue;
        LaneMask changed = has_shadow ? before.shadow.lanes[row] & ~after.shadow.lanes[row] : 0;
        for (unsigned lane = 0; lane < wave_size; ++lane)
            changed |= before.vectors[row][lane] != after.vectors[row][lane] ? lane_bit(lane) : 0;
        if (changed != 0)
            text += std::format("    {} = {}\n", translation.code->vector_name(number),
                                format_lanes(after.vectors[row], changed));
    }
    return text;
}

}

GroupStatus advance_with_log(const Kernel& kernel, Runner& runner, uint64_t budget) {
    const WaveLog& log = kernel.options.log;
    Workgroup& group = runner.group;
    if (!std::ranges::contains(log.choices, group.id, &WaveLog::Choice::workgroup))
        return runner.advance(budget);
    for (; budget > 0 && group.status == GroupStatus::running; --budget) {
        const uint32_t wave = group.current;
        if (std::ranges::none_of(log.choices, [&](const WaveLog::Choice& choice) {
                return choice.workgroup == group.id && choice.wave.value_or(wave) == wave;
            })) {
            runner.advance(1);
            continue;
        }
        const Wave before = group.waves[wave];
        runner.advance(1);
        runner.restore_host();
        log.print(std::format("{},{},{}:{} #{} exec {:016x} {}\n{}", group.id[0], group.id[1], group.id[2], wave,
                              before.steps, read_unaligned<LaneMask>(&before.scalars[slots::exec]),
                              kernel.translation.code->name(before.position),
                              format_changes(kernel.translation, before, group.waves[wave])));
    }
    return group.status;
}

}
