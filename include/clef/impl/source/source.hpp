#pragma once

#include <clef/impl/source/disk_files.hpp>
#include <clef/impl/source/joiner.hpp>
#include <clef/impl/source/named_files.hpp>

namespace clef {

CLEF_COLD std::string load_source(const std::vector<std::filesystem::path>& files,
                                  const std::vector<std::filesystem::path>& include_folders) {
    detail::source::DiskFiles disk{include_folders};
    detail::source::Joiner joiner{disk};
    for (const std::filesystem::path& file : files) {
        joiner.add(disk.source(file));
    }
    return std::move(joiner).text();
}

CLEF_COLD std::string join_source(List<ProgramHeader> sources, List<ProgramHeader> headers) {
    detail::source::NamedFiles texts;
    for (const ProgramHeader& source : sources) {
        texts.add(source.name, source.source);
    }
    for (const ProgramHeader& header : headers) {
        texts.add(header.name, header.source);
    }
    detail::source::Joiner joiner{texts};
    for (const ProgramHeader& source : sources) {
        joiner.add(*texts.open(detail::source::path_from_utf8(source.name)));
    }
    return std::move(joiner).text();
}

} // namespace clef
