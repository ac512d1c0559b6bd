#include "isa/object/libelf.hpp"
#include "isa/object/object_file.hpp"

#include <algorithm>
#include <bit>

namespace lanewise::object {
namespace {

constexpr unsigned machine_mask = 0xff; // EF_AMDGPU_MACH

class ElfReader {
public:
    ElfReader(std::string_view bytes, const std::string& file) : image_(bytes), file_(file) {
        if (!elf_ || elf_kind(elf_.get()) != ELF_K_ELF)
            throw InputError({file_}, "this is not an ELF object");
    }

    ObjectFile read() {
        read_header();
        for (Elf_Scn* handle = elf_nextscn(elf_.get(), nullptr); handle; handle = elf_nextscn(elf_.get(), handle))
            read_section(handle);
        for (const uint32_t type : {SHT_SYMTAB, SHT_DYNSYM}) {
            const auto table = std::ranges::find(object_.sections, type, &Section::type);
            if (table != object_.sections.end() && object_.symbols.empty())
                object_.symbols = symbols_in(static_cast<size_t>(table - object_.sections.begin()));
        }
        for (size_t index = 1; index < object_.sections.size(); ++index) {
            if (object_.sections[index].type == SHT_REL || object_.sections[index].type == SHT_RELA)
                read_relocations(index);
        }
        return std::move(object_);
    }

private:
    void require(bool is_sound) const {
        if (!is_sound)
            throw InputError({file_}, "the object is damaged or cut short");
    }

    template <class T>
    T* sound(T* result) const {
        require(result != nullptr);
        return result;
    }

    GElf_Shdr header_of(size_t section) const {
        GElf_Shdr header;
        return *sound(gelf_getshdr(elf_getscn(elf_.get(), section), &header));
    }

    Elf_Data* data_of(size_t section) const { return sound(elf_getdata(elf_getscn(elf_.get(), section), nullptr)); }

    // LLVM numbers the R600 family's chips from 1, by generation, and GCN's from 0x20 (AMDGPUUsage, EF_AMDGPU_MACH).
    const Target& target_of(unsigned machine) const {
        constexpr unsigned gfx602 = 0x3a; // Hainan and Oland, which run Verde's code
        if (machine == gfx602)
            return find_target("verde");
        if (const auto found = std::ranges::find(all_targets(), machine, &Target::elf_machine);
            found != all_targets().end())
            return *found;
        if (machine == 0)
            throw InputError({file_},
                             "the object names no chip; build it with -mcpu=tahiti, or -mcpu=cypress for R600");
        const char* nearest = machine < 0x05   ? "r600"
                              : machine < 0x08 ? "rv770"
                              : machine < 0x20 ? "cypress"
                                               : "tahiti";
        throw InputError({file_}, "the object is for AMD GPU {:#x}, which is not supported; build it with -mcpu={}",
                         machine, nearest);
    }

    void read_header() {
        GElf_Ehdr header;
        sound(gelf_getehdr(elf_.get(), &header));
        if (header.e_machine != EM_AMDGPU || header.e_ident[EI_DATA] != ELFDATA2LSB)
            throw InputError({file_}, "the object is for ELF machine {}, not for an AMD GPU", header.e_machine);
        object_.target = target_of(header.e_flags & machine_mask);
        object_.os = static_cast<Os>(header.e_ident[EI_OSABI]);
        object_.abi_version = header.e_ident[EI_ABIVERSION];
        object_.is_linked = header.e_type != ET_REL;
    }

    void read_section(Elf_Scn* handle) {
        size_t names = 0;
        elf_getshdrstrndx(elf_.get(), &names);
        const GElf_Shdr header = header_of(elf_ndxscn(handle));
        if (total_bytes_ += std::min<uint64_t>(header.sh_size, max_image_bytes + 1); total_bytes_ > max_image_bytes)
            throw InputError({file_}, "the object's sections pass the limit of {} MiB", max_image_bytes >> 20);
        Section section{sound(elf_strptr(elf_.get(), names, header.sh_name)), header.sh_type, header.sh_flags,
                        std::max<uint64_t>(header.sh_addralign, 1), object_.is_linked ? header.sh_addr : 0};
        require(std::has_single_bit(section.alignment) && section.alignment <= max_image_bytes);
        if (header.sh_type == SHT_NOBITS || header.sh_size == 0) {
            section.bytes.resize(header.sh_size);
        } else {
            const Elf_Data* data = sound(elf_rawdata(handle, nullptr));
            section.bytes.assign(sound(static_cast<const char*>(data->d_buf)), data->d_size);
        }
        object_.sections.push_back(std::move(section));
    }

    std::vector<Symbol> symbols_in(size_t table) const {
        std::vector<Symbol> symbols;
        Elf_Data* data = data_of(table);
        const size_t names = header_of(table).sh_link;
        for (GElf_Sym raw; gelf_getsym(data, static_cast<int>(symbols.size()), &raw) != nullptr;) {
            require(raw.st_shndx < object_.sections.size() || raw.st_shndx >= SHN_LORESERVE);
            const uint64_t start = raw.st_shndx < object_.sections.size() ? object_.sections[raw.st_shndx].address : 0;
            symbols.push_back({sound(elf_strptr(elf_.get(), names, raw.st_name)), raw.st_shndx, raw.st_value - start,
                               raw.st_size, static_cast<uint8_t>(GELF_ST_TYPE(raw.st_info)),
                               static_cast<uint8_t>(GELF_ST_BIND(raw.st_info)),
                               static_cast<uint8_t>(GELF_ST_VISIBILITY(raw.st_other))});
        }
        return symbols;
    }

    // A linked object needs only those that the dynamic loader applies. They give addresses, not offsets.
    void read_relocations(size_t index) {
        const GElf_Shdr header = header_of(index);
        if (header.sh_size == 0 || (object_.is_linked && !object_.sections[index].is_loaded()))
            return;
        const std::vector<Symbol> symbols = header.sh_link == 0 ? std::vector<Symbol>(1) : symbols_in(header.sh_link);
        Elf_Data* data = data_of(index);
        for (int number = 0;; ++number) {
            GElf_Rela raw{};
            if (GElf_Rel plain; gelf_getrel(data, number, &plain) != nullptr)
                raw = {plain.r_offset, plain.r_info};
            else if (gelf_getrela(data, number, &raw) == nullptr)
                return;
            require(GELF_R_SYM(raw.r_info) < symbols.size() && header.sh_info < object_.sections.size());
            if (GELF_R_TYPE(raw.r_info) != 0)
                add_relocation(object_.is_linked ? section_at(raw.r_offset) : object_.sections[header.sh_info], raw,
                               symbols[GELF_R_SYM(raw.r_info)], header.sh_type == SHT_RELA);
        }
    }

    Section& section_at(uint64_t address) {
        const auto found = std::ranges::find_if(object_.sections, [&](const Section& section) {
            return section.is_loaded() && address - section.address < section.bytes.size();
        });
        require(found != object_.sections.end());
        return *found;
    }

    void add_relocation(Section& section, const GElf_Rela& raw, const Symbol& symbol, bool has_addend) {
        if ((section.flags & SHF_COMPRESSED) != 0)
            return;
        const RelocationKind* kind = find_relocation(GELF_R_TYPE(raw.r_info));
        if (!kind)
            throw InputError({file_}, "the relocation type {} is not supported", GELF_R_TYPE(raw.r_info));
        const uint64_t offset = raw.r_offset - section.address;
        require(offset < section.bytes.size() && kind->bytes <= section.bytes.size() - offset);
        const uint64_t in_place = number_at(section.bytes, offset, kind->bytes);
        const int64_t implied = kind->bytes == 4 ? static_cast<int32_t>(in_place) : static_cast<int64_t>(in_place);
        section.relocations.push_back({offset, kind, symbol, has_addend ? raw.r_addend : implied});
    }

    std::string image_;
    const std::string& file_;
    ElfHandle elf_ = open_elf(image_);
    ObjectFile object_;
    uint64_t total_bytes_ = 0;
};

}

ObjectFile read_elf(std::string_view bytes, const std::string& file) { return ElfReader(bytes, file).read(); }

}
