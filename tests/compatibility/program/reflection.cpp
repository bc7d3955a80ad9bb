// Reflection and printing.
#include "use.hpp"

#include <clef/format.hpp>
#include <clef/reflect.hpp>

#include <optional>
#include <ostream>
#include <string>
#include <string_view>

namespace frozen {

namespace reflect = clef::reflect;

static_assert(are_copyable<reflect::Query, reflect::Value, reflect::Answer>);

void listing_queries(const clef::Sampler& sampler, reflect::Query query) {
    gives<std::vector<reflect::Query>>(reflect::queries<clef::Sampler>(), reflect::queries(sampler));
    gives<std::optional<reflect::Query>>(reflect::find_query<clef::Sampler>("context"));
    gives<std::string_view>(query.c_name(), query.cpp_name(), query.c_type(), query.command());
    gives<cl_uint>(query.id());
    gives<std::vector<std::string_view>>(query.origins());
    gives<std::optional<clef::Version>>(query.since());
    gives<std::optional<std::size_t>>(query.expected_size_bytes());
    gives<bool>(query.takes_input());
}

void asking(const clef::Sampler& sampler, reflect::Query query) {
    const reflect::Answer answer = reflect::ask(sampler, query);
    gives<clef::Result<reflect::Value>>(answer, reflect::ask(sampler, query, {8, 8}), reflect::ask(sampler, "context"),
                                        reflect::ask(sampler, "context", {8, 8}));
    gives<std::optional<std::size_t>>(answer.size_bytes());
}

void reflected_values(const reflect::Value& value) {
    using Kind = reflect::Value::Kind;
    gives<Kind>(value.kind(), Kind::boolean, Kind::integer, Kind::real, Kind::string, Kind::list, Kind::record);
    gives<std::string>(value.text(), value.name());
    gives<std::optional<int>>(value.as<int>());
    gives<std::optional<double>>(value.as<double>());
    gives<std::vector<reflect::Value>>(value.items());
    gives<const reflect::Value*>(value.field("name"));
}

void extension_functions(const clef::Platform& platform) {
    const clef::Result<std::vector<reflect::ExtensionFunction>> functions = reflect::extension_functions(platform);
    gives<std::string_view>(functions->front().extension, functions->front().name);
    gives<bool>(functions->front().is_present);
}

void printing(std::ostream& stream, Objects& my, const clef::BuildError& error, const reflect::Answer& answer) {
    stream << my.device << my.buffer << clef::DeviceType::gpu << clef::Version{} << clef::NameVersion{}
           << clef::ContextProperties{} << clef::NDRange{8} << clef::Extent{8} << clef::Origin{} << error << answer
           << answer.error() << *answer;
}

} // namespace frozen
