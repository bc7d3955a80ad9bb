// Lists the queries of any object or view, and runs one chosen at run time.
#pragma once

#include <clef/detail/reflect/function_lists.hpp>
#include <clef/detail/reflect/query_lists.hpp>
#include <clef/reflect/value.hpp>

#include <optional>
#include <string_view>
#include <vector>

namespace clef::detail {

template <class Source>
using FamiliesOf = decltype(Access::families(std::declval<const Source&>()));

/// An object or a view.
template <class Source>
concept Askable = requires { typename FamiliesOf<Source>; };

} // namespace clef::detail

namespace clef::reflect {

/// What the registry knows of a query. Its strings last as long as the program.
class Query {
public:
    /// Its C name, such as "CL_DEVICE_NAME".
    [[nodiscard]] std::string_view c_name() const noexcept { return row_->c_name; }
    /// Its enumerator, such as "clef::DeviceInfo::name".
    [[nodiscard]] std::string_view cpp_name() const noexcept { return row_->cpp_name; }
    /// The C type of its answer, such as "char[]".
    [[nodiscard]] std::string_view c_type() const noexcept { return row_->c_type; }
    /// The C function that answers it, such as "clGetDeviceInfo".
    [[nodiscard]] std::string_view command() const noexcept { return row_->command; }
    /// The enumerator's value, which aliases share.
    [[nodiscard]] cl_uint id() const noexcept { return row_->id; }

    /// The versions and extensions that bring it, such as "CL_VERSION_1_2" and "cl_khr_fp64".
    [[nodiscard]] std::vector<std::string_view> origins() const {
        return detail::split_words<std::string_view>(row_->origins);
    }
    /// The version that brought it into the core, if any did.
    [[nodiscard]] std::optional<Version> since() const noexcept {
        return row_->since == Version{} ? std::nullopt : std::optional{row_->since};
    }

    /// The size of its type, unless that varies.
    [[nodiscard]] std::optional<std::size_t> expected_size_bytes() const noexcept {
        return row_->reading.size == 0 ? std::nullopt : std::optional{row_->reading.size};
    }
    /// Whether ask() needs an input, as some queries about sub-groups do.
    [[nodiscard]] bool takes_input() const noexcept { return row_->takes_input; }

private:
    template <class Self, class... Infos>
    friend struct detail::Families;

    explicit Query(const detail::QueryRow& row) noexcept : row_(&row) {}

    const detail::QueryRow* row_;
};

} // namespace clef::reflect

namespace clef::detail {

/// The families of queries that the class `Self` answers.
template <class Self, class... Infos>
struct Families {
    static std::vector<reflect::Query> list() {
        std::vector<reflect::Query> all;
        for (const List<QueryRow> rows : {List<QueryRow>{QueryList<Infos>::rows}...}) {
            for (const QueryRow& row : rows) {
                all.push_back(reflect::Query{row});
            }
        }
        return all;
    }

    static reflect::Answer ask(const Self& source, reflect::Query query, List<std::size_t> input) {
        const Input bytes = input_of(input);
        Question question{};
        ((question =
              query.command() == QueryList<Infos>::command ? question_for(source, Infos{query.id()}, bytes) : question),
         ...);
        return answer(*query.row_, question, !input.empty());
    }
};

} // namespace clef::detail

namespace clef::reflect {

/// Every query of a class, such as `queries<Device>()`. Aliases each appear.
template <detail::Askable Source>
[[nodiscard]] std::vector<Query> queries() {
    return detail::FamiliesOf<Source>::list();
}

/// Every query of an object's class.
template <detail::Askable Source>
[[nodiscard]] std::vector<Query> queries(const Source& /*source*/) {
    return queries<Source>();
}

/// Finds a query by its C name, its C++ name or the last part of that: "CL_DEVICE_NAME", "clef::DeviceInfo::name" or
/// "name".
template <detail::Askable Source>
[[nodiscard]] std::optional<Query> find_query(std::string_view name) {
    for (const Query query : queries<Source>()) {
        const std::string_view cpp_name = query.cpp_name();
        if (name == query.c_name() || name == cpp_name || name == cpp_name.substr(cpp_name.rfind(':') + 1)) {
            return query;
        }
    }
    return std::nullopt;
}

/// Runs a query. Every failure is in the answer.
template <detail::Askable Source>
Answer ask(const Source& source, Query query, List<std::size_t> input = {}) {
    return detail::FamiliesOf<Source>::ask(source, query, input);
}

/// Runs the query that find_query() gives for the name. Every failure is in the answer.
template <detail::Askable Source>
Answer ask(const Source& source, std::string_view name, List<std::size_t> input = {}) {
    if (const std::optional<Query> query = find_query<Source>(name)) {
        return reflect::ask(source, *query, input);
    }
    const std::string cause = "this kind of object has no query named \"" + std::string{name} + '"';
    return {detail::make_error("clef::reflect::ask", ErrorCode::invalid_value, cause)};
}

/// One function of an extension that a platform has.
struct ExtensionFunction {
    /// The extension's name, and the function's C name.
    std::string_view extension;
    std::string_view name;
    /// Whether the driver gives an address for it.
    bool is_present;
};

/// The functions of each extension that the platform or one of its devices advertises, an extension at a time.
inline Result<std::vector<ExtensionFunction>> extension_functions(detail::Borrowed<cl_platform_id> platform) {
    const Result<cl_platform_id> raw = platform.handle();
    if (!raw) {
        return raw.error();
    }
    std::vector<ExtensionFunction> all;
    detail::Attempt attempt;
    for (const detail::FunctionList& list : detail::function_lists) {
        if (detail::advertises(attempt, *raw, list.advertised_as)) {
            for (const std::string_view name : detail::split_words<std::string_view>(list.functions)) {
                const void* const address = detail::extension_address(attempt, *raw, std::string{name}.c_str());
                all.push_back({list.extension, name, address != nullptr});
            }
        }
    }
    return attempt.result(std::move(all));
}

} // namespace clef::reflect
