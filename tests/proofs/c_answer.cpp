#include "proofs/c_answer.hpp"

#include <clef/info.hpp>

#include <algorithm>

namespace getter_checks {
namespace {

Request request_for(const Getter& getter) {
    switch (getter.input) {
    case Input::number:
        return {getter.id, sizeof sample_number, &sample_number};
    case Input::range:
        return {getter.id, sizeof sample_range, sample_range};
    default:
        return {getter.id};
    }
}

cl_int read_bytes(const Ask& ask, const Request& request, std::string& bytes) {
    std::size_t size = 0;
    const cl_int status = ask(request, 0, nullptr, &size);
    // This answer has as many dimensions as there is room for.
    if (size == 0 && request.id == static_cast<cl_uint>(clef::KernelSubGroupInfo::local_size_for_sub_group_count)) {
        size = 3 * sizeof(std::size_t);
    }
    if (status != 0 || size == 0) {
        return status;
    }
    bytes.resize(size);
    return ask(request, size, bytes.data(), nullptr);
}

template <class T>
std::vector<T> elements_of(const std::string& bytes) {
    std::vector<T> elements(bytes.size() / sizeof(T));
    std::copy_n(bytes.data(), elements.size() * sizeof(T), reinterpret_cast<char*>(elements.data()));
    return elements;
}

CAnswer read_binaries(const Ask& ask, const Request& request) {
    std::string sizes;
    if (const cl_int status = read_bytes(ask, {CL_PROGRAM_BINARY_SIZES}, sizes); status != 0) {
        return {status, {}};
    }
    Blocks binaries;
    for (const std::size_t size : elements_of<std::size_t>(sizes)) {
        binaries.emplace_back(size, '\0');
    }
    std::vector<char*> pointers;
    for (std::string& binary : binaries) {
        pointers.push_back(binary.empty() ? nullptr : binary.data());
    }
    const cl_int status = ask(request, pointers.size() * sizeof(char*), pointers.data(), nullptr);
    return {status, binaries};
}

/// Room for the whole answer, so that a type too narrow for it shows. A short answer is extended with zeros.
CAnswer read_fixed(const Ask& ask, const Request& request, std::size_t width) {
    std::size_t size = 0;
    if (ask(request, 0, nullptr, &size) != 0) {
        size = 0;
    }
    std::string bytes(std::max(size, width), '\0');
    const cl_int status = ask(request, bytes.size(), bytes.data(), nullptr);
    return {status, {bytes}};
}

CAnswer read_variable(const Ask& ask, const Request& request, Shape shape) {
    std::string bytes;
    if (const cl_int status = read_bytes(ask, request, bytes); status != 0) {
        return {status, {}};
    }
    if (shape == Shape::strings) {
        const auto strings = elements_of<const char*>(bytes);
        return {0, {strings.begin(), strings.end()}};
    }
    if (shape == Shape::text) {
        bytes.resize(bytes.find_last_not_of('\0') + 1);
    }
    return {0, {bytes}};
}

} // namespace

CAnswer read_in_c(const Getter& getter, const Ask& ask) {
    const Request request = request_for(getter);
    switch (getter.shape) {
    case Shape::binaries:
        return read_binaries(ask, request);
    case Shape::fixed:
        return read_fixed(ask, request, getter.size);
    case Shape::boolean: {
        CAnswer answer = read_fixed(ask, request, sizeof(cl_bool));
        answer.blocks[0] = std::string(1, answer.blocks[0].find_first_not_of('\0') == std::string::npos ? '\0' : '\1');
        return answer;
    }
    default:
        return read_variable(ask, request, getter.shape);
    }
}

} // namespace getter_checks
