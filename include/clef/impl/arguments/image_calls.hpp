// Finds the kind of number that a kernel reads or writes each of its images as: read_imagef, write_imageui, ...
//
// With an image of other channels the result is undefined, and no driver objects. The source isn't preprocessed, so
// this judges only a parameter whose every use it can see, and only if they all agree. An image that the arguments
// may keep the kernel from touching can be a dummy, so it passes.
#pragma once

#include <clef/detail/arguments/kernel_state.hpp>
#include <clef/detail/text/tokenizer.hpp>
#include <clef/impl/arguments/branch_watch.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clef::detail {

/// A function of OpenCL C that takes an image first. One that only asks for a size suits any channels.
struct ImageFunction {
    std::string_view name;
    ValueType::Family channels = ValueType::Family::opaque;
};

inline constexpr ImageFunction image_functions[] = {{"read_imagef", ValueType::Family::floating},
                                                    {"write_imagef", ValueType::Family::floating},
                                                    {"read_imageh", ValueType::Family::floating},
                                                    {"write_imageh", ValueType::Family::floating},
                                                    {"read_imagei", ValueType::Family::signed_integer},
                                                    {"write_imagei", ValueType::Family::signed_integer},
                                                    {"read_imageui", ValueType::Family::unsigned_integer},
                                                    {"write_imageui", ValueType::Family::unsigned_integer},
                                                    {"get_image_width"},
                                                    {"get_image_height"},
                                                    {"get_image_depth"},
                                                    {"get_image_dim"},
                                                    {"get_image_array_size"}};

CLEF_COLD const ImageFunction* find_image_function(const Token& token) {
    for (const ImageFunction& function : image_functions) {
        if (token.is(function.name)) {
            return &function;
        }
    }
    return nullptr;
}

/// Reads a source once, for the uses of one parameter in one kernel.
class ImageCallFinder {
public:
    ImageCallFinder(std::string_view source, std::string_view kernel, std::string_view parameter)
        : tokens_(source), kernel_(kernel), parameter_(parameter) {}

    /// A function that the kernel surely has a call of, if all its others want the same channels. Else null.
    const ImageFunction* find() {
        for (Token token = tokens_.next(); token.kind != Token::Kind::end && is_understood_; token = tokens_.next()) {
            if (token.starts_directive()) {
                read_directive();
            } else if (!token.ends_line()) {
                read_code(token);
                before_last_ = last_;
                last_ = token;
            }
        }
        const bool is_sure = is_understood_ && braces_ == 0 && bodies_ == 1 && !tokens_.met_ambiguity();
        return is_sure && has_unconditional_call_ ? called_ : nullptr;
    }

private:
    void read_directive() {
        if (tokens_.peek().ends_line()) {
            return;
        }
        const Token name = tokens_.next();
        conditionals_ += name.is("if") || name.is("ifdef") || name.is("ifndef") ? 1 : 0;
        conditionals_ -= name.is("endif") ? 1 : 0;
        // A macro may hide a use of the parameter or replace a function, and an included file may hold such a macro.
        const bool defines = name.is("define");
        if (name.is("include") || (defines && find_image_function(tokens_.peek()) != nullptr)) {
            is_understood_ = false;
        }
        for (Token token = tokens_.next(); !token.ends_line(); token = tokens_.next()) {
            is_understood_ = is_understood_ && !(defines && token.is(parameter_));
        }
    }

    void read_code(const Token& token) {
        if (is_in_kernel_ && braces_ > 0) {
            branches_.read(token, last_);
        }
        if (token.is("{")) {
            if (braces_++ == 0 && is_in_kernel_) {
                ++bodies_;
                conditionals_at_body_ = conditionals_;
            }
        } else if (token.is("}") || token.is(";")) {
            braces_ -= token.is("}") ? 1 : 0;
            is_in_kernel_ = is_in_kernel_ && braces_ > 0;
        } else if (braces_ == 0) {
            is_in_kernel_ = is_in_kernel_ || (token.is("(") && last_.is(kernel_));
        } else if (is_in_kernel_ && token.is(parameter_)) {
            read_use();
        }
    }

    void read_use() {
        const ImageFunction* const function = last_.is("(") ? find_image_function(before_last_) : nullptr;
        if (function && function->channels == ValueType::Family::opaque) {
            return;
        }
        is_understood_ = function != nullptr && (called_ == nullptr || called_->channels == function->channels);
        called_ = function;
        has_unconditional_call_ =
            has_unconditional_call_ || (conditionals_ == conditionals_at_body_ && !branches_.may_skip());
    }

    Tokenizer tokens_;
    BranchWatch branches_;
    std::string_view kernel_;
    std::string_view parameter_;
    Token last_;
    Token before_last_;
    long long braces_ = 0;
    /// How many #if are open, now and where the kernel's body starts.
    long long conditionals_ = 0;
    long long conditionals_at_body_ = 0;
    long long bodies_ = 0;
    /// Whether it is between the kernel's name and the end of that declaration.
    bool is_in_kernel_ = false;
    bool is_understood_ = true;
    bool has_unconditional_call_ = false;
    const ImageFunction* called_ = nullptr;
};

/// Notes for each image parameter the function that the kernel surely calls on it, if its program has a source.
CLEF_COLD void find_image_calls(cl_kernel kernel, std::vector<Parameter>& parameters) {
    Attempt attempt;
    std::optional<std::string> source;
    for (cl_uint i = 0; i < parameters.size(); ++i) {
        if (parameters[i].wanted.kind != ArgumentType::Kind::image) {
            continue;
        }
        if (!source) {
            cl_program program = ask<KernelInfo::program>(attempt, kernel);
            source = ask<ProgramInfo::source>(attempt, program);
            // The options may define macros too.
            for (cl_device_id device : ask<ProgramInfo::devices>(attempt, program)) {
                if (ask<ProgramBuildInfo::options>(attempt, program, device).find("_image") != std::string::npos) {
                    return;
                }
            }
        }
        const std::string name = ask<KernelInfo::function_name>(attempt, kernel);
        const std::string parameter = parameter_info(attempt, kernel, i).name;
        if (const ImageFunction* const function = ImageCallFinder{*source, name, parameter}.find();
            function && !attempt.failed()) {
            parameters[i].image_function = function;
        }
    }
}

} // namespace clef::detail
