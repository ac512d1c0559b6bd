#pragma once

#include "isa/interface.hpp"
#include "isa/stage.hpp"
#include "isa/target.hpp"

#include <array>
#include <memory>
#include <optional>

namespace lanewise {

using Extent = std::array<uint32_t, 3>;

inline constexpr size_t max_code_words = size_t{1} << 22;

// What the hardware is told about a program before it starts. An unset limit comes from the job's `resources`.
struct ProgramHeader {
    std::optional<uint32_t> vgprs;
    std::optional<uint32_t> sgprs; // VCC's two included
    std::optional<uint32_t> gprs;  // these two are R600's
    std::optional<uint32_t> stack_entries;
    std::optional<uint32_t> lds_bytes;
    uint32_t scratch_bytes = 0; // for each lane
    std::optional<Extent> group_size;
    uint32_t entry = 0; // where a wave starts, in bytes from the start of the code
    Stage stage = Stage::compute;
    uint32_t pixel_inputs = 0; // a bit for each PixelInput

    // The MODE register's start value: round to nearest, f32 denormals flushed, f64 ones kept, DX10 clamp, no IEEE.
    uint32_t mode = 0x1c0;

    // Set for a shader that release 0.1.0 compiled. Its code has none of the workarounds that docs/errata.md marks as
    // needing one, so the simulator leaves those errata out.
    bool predates_errata = false;

    bool operator==(const ProgramHeader&) const = default;
};

// Where an instruction came from. Line 0 means nowhere in particular.
struct SourceLine {
    uint32_t file = 0; // index into DebugInfo::files
    uint32_t line = 0;

    bool operator==(const SourceLine&) const = default;
};

// The side table for people. No result depends on it. Addresses are in bytes from the start of the code.
struct DebugInfo {
    struct Line {
        uint32_t address; // holds until the next entry
        SourceLine source;
        bool operator==(const Line&) const = default;
    };
    struct Note {
        uint32_t address;
        std::string text;
        bool operator==(const Note&) const = default;
    };

    // A variable of the source. All inlined copies of a function share theirs.
    struct Variable {
        Field type;                            // it carries the name. Its scalars lie one after another
        std::string function;                  // empty for a global
        std::optional<uint32_t> shared_offset; // where it is in LDS, if it is not each lane's own
        bool operator==(const Variable&) const = default;
    };

    // A register, numbered as the simulator does.
    struct Place {
        enum class Kind : uint8_t { vector, scalar, lane_mask };

        Kind kind = Kind::vector;
        uint32_t number = 0;
        bool operator==(const Place&) const = default;
    };

    // The instruction at `address` gives one scalar of a variable a new value, in the lanes that are active. A boolean
    // is true unless it is 0, and a 64-bit number counts as two scalars, its low word and its high word.
    struct Assignment {
        uint32_t address = 0;
        uint32_t variable = 0;
        uint32_t scalar = 0;
        Place value;                // to be read after the instruction
        std::optional<Place> index; // to be read before it, and added to `scalar`
        bool operator==(const Assignment&) const = default;
    };

    // A node of the mask plan: the lanes that run some blocks. The first two masks are always `launched` and `none`.
    struct Mask {
        enum class Kind : uint8_t { launched, none, and_, and_not, or_, either, trip };

        Kind kind = Kind::launched;
        uint32_t a = 0; // the masks that it is made from
        uint32_t b = 0;
        std::string name;
        std::string formula;
        SourceLine line; // of the `if` or the loop that makes it
        bool operator==(const Mask&) const = default;
    };
    // Which lanes the compiler means an instruction to run in.
    struct Predication {
        enum class Mode : uint8_t { exact, whole_quads, whole_wave };

        std::optional<uint32_t> mask; // none for one that switches from mask to mask
        Mode mode = Mode::exact;
        bool discards = false; // its result is the mask of the pixels that are left
        bool operator==(const Predication&) const = default;
    };
    // The registers whose values a later instruction may read, numbered as in Place.
    struct LiveRegisters {
        std::vector<uint16_t> vectors;
        std::vector<uint16_t> scalars;
        bool operator==(const LiveRegisters&) const = default;
    };
    struct Explanation {
        uint32_t address = 0;
        Predication predication;
        LiveRegisters live; // before it
        bool operator==(const Explanation&) const = default;
    };

    std::vector<std::string> files;
    std::vector<Line> lines;   // these three are sorted by address
    std::vector<Note> labels;  // names for addresses
    std::vector<Note> remarks; // why the compiler put an instruction there, or which variable it computes

    std::vector<Variable> variables;     // these two are only filled for debuggable code
    std::vector<Assignment> assignments; // sorted by address

    std::vector<Mask> masks;               // these two are only filled on request
    std::vector<Explanation> explanations; // sorted by address. Waits, nops and R600's branches have none

    SourceLine source_of(uint32_t address) const;
    Location location_of(uint32_t address) const;

    bool operator==(const DebugInfo&) const = default;
};

namespace object {
struct CodeObject;
}

// All that passes from a compiler or an assembler to the simulator.
struct Program {
    Target target = default_target();
    std::vector<uint32_t> code;
    uint64_t code_address = 0; // where the code lies, as far as it can tell by reading and setting the program counter
    ProgramHeader header;
    std::optional<ShaderInterface> interface; // set if the code expects the start state of a compiled shader
    DebugInfo debug;
    std::shared_ptr<const object::CodeObject> object; // for the loader, if there are kernels, data or relocations

    bool operator==(const Program&) const = default;
};

}
