// Errors, results, lists, flags, versions, ranges and property lists.
#include "use.hpp"

#include <string>
#include <string_view>

namespace frozen {

struct Rgba : clef::ImageFormat {};
static_assert(Rgba{} == clef::ImageFormat{});

static_assert(are_copyable<clef::Error, clef::BuildError, clef::Result<int>, clef::Result<void>, clef::List<int>,
                           clef::NDRange, clef::Origin, clef::Extent, clef::Layout, clef::ContextProperties>);
static_assert(std::is_base_of_v<std::runtime_error, clef::Error> && std::is_base_of_v<clef::Error, clef::BuildError>);

void errors(const clef::BuildError& failed) {
    const clef::Error error{clef::ErrorCode::invalid_value, "text"};
    gives<clef::ErrorCode>(error.code());
    const std::vector<clef::BuildError::Log> logs = failed.logs();
    gives<std::string>(logs[0].device_name, logs[0].text);
}

void results(const clef::Error& error) {
    using Text = clef::Result<std::string>;
    Text text{std::string{}};
    const Text failed{error};
    gives<bool>(text.has_value(), text.operator bool());
    gives<const clef::Error&>(failed.error());
    gives<std::string&>(text.value(), *text);
    gives<const std::string&>(failed.value(), *failed);
    gives<std::string>(Text{error}.value(), *Text{error}, failed.value_or(""), Text{error}.value_or(""));
    gives<std::size_t>(text->size(), failed->size());

    gives<clef::Result<void>>(clef::Result<void>{}, clef::Result<void>{error});
    clef::Result<void>{}.value();
}

void lists(const clef::Event& event, const std::vector<clef::Event>& events) {
    const int numbers[] = {1, 2};
    gives<clef::List<int>>(clef::List<int>{}, clef::List<int>(numbers, 2), clef::List<int>{1, 2},
                           clef::List<int>(numbers));
    gives<clef::List<cl_event>>(clef::List<cl_event>{event, event}, clef::List<cl_event>(event),
                                clef::List<cl_event>(events));
    const clef::List<int> list = numbers;
    gives<const int*>(list.data(), list.begin(), list.end());
    gives<std::size_t>(list.size(), list.count());
    gives<bool>(list.empty());
    gives<int>(list[0]);
}

void flags(clef::MemFlags a, clef::MemFlags b) {
    gives<clef::MemFlags>(a | b, a & b, a ^ b, ~a);
    a |= b;
    a &= b;
    a ^= b;
    gives<bool>(clef::has(a, b));
    gives<std::string>(clef::to_string(a), clef::to_string(clef::ErrorCode::invalid_value));
}

void versions() {
    const clef::Version version{3, 0, 1};
    gives<clef::Version>(clef::Version{}, clef::Version{3, 0}, clef::Version::from_raw(version.raw()));
    gives<clef::VersionKhr>(version);
    gives<cl_uint>(version.major_version(), version.minor_version(), version.patch_version());
    gives<bool>(version == clef::Version{}, version < clef::Version{});
    gives<std::string>(clef::to_string(version));
}

void fields(const clef::FixedString<64>& name, const clef::FixedString<64>& other) {
    const bool truth = clef::Boolean{true};
    gives<clef::Boolean>(truth, clef::Boolean{});
    const std::string_view text = name;
    gives<std::string_view>(name.view(), name.characters);
    gives<bool>(name == other, name == text);
}

void ranges() {
    gives<clef::NDRange>(8, clef::NDRange{8}, clef::NDRange{8, 8, 8});
    const clef::NDRange range = clef::NDRange{8, 8}.local(2, 2).offset(1, 1).rounded_up();
    gives<cl_uint>(range.dimensions());
    gives<bool>(range.empty());
    gives<clef::List<std::size_t>>(range.global_sizes(), range.local_sizes(), range.offsets());
}

void geometry() {
    const clef::Origin origin{1, 2, 3};
    const clef::Extent extent{1, 2, 3};
    const clef::Layout layout{origin, 4, 8};
    gives<bool>(origin == clef::Origin{}, origin == clef::Origin{1}, extent == clef::Extent{1}, extent.empty());
    gives<std::size_t>(origin.x, origin.y, origin.z, extent.width, extent.height, extent.depth);
    gives<clef::Origin>(layout.origin);
    gives<std::size_t>(layout.row_pitch, layout.slice_pitch);
}

void property_lists(Objects& my) {
    using Properties = clef::ContextProperties;
    Properties properties = Properties{}.platform(my.platform).platform(my.platform.raw()).set(0x4000, 1);
    gives<const Properties::Word*>(properties.data(), properties.find(Properties::Key::platform));
    gives<clef::List<Properties::Word>>(properties.words());
    gives<bool>(properties.empty(), properties == Properties{});
}

} // namespace frozen
