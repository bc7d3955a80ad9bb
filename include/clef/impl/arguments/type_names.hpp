#pragma once

namespace clef::detail {

CLEF_COLD std::string built_in_name(const ScalarName& scalar, unsigned lanes) {
    return lanes == 1 ? std::string{scalar.name} : concat(scalar.name, lanes);
}

CLEF_COLD ValueType parse_value_type(std::string_view name) {
    // A pointer to an array has its address space in front.
    if (name.starts_with("__")) {
        name.remove_prefix(name.find(' ') + 1);
    }
    const std::string_view word = name.substr(0, name.find_first_of(" *["));
    const std::string_view rest = name.substr(word.size());
    if (!rest.empty() && rest != "*" && !rest.starts_with('[') && !rest.starts_with(" [")) {
        return {};
    }
    for (const ScalarName& scalar : scalar_names) {
        for (const unsigned char lanes : lane_counts) {
            if (word.starts_with(scalar.name) && word == built_in_name(scalar, lanes)) {
                return {scalar.family, lanes, scalar.size};
            }
        }
    }
    return {};
}

CLEF_COLD MemObjectType parse_image_type(std::string_view name) noexcept {
    for (const ImageName& image : image_names) {
        if (name == image.name) {
            return image.type;
        }
    }
    return {};
}

CLEF_COLD std::string type_text(const ArgumentType& type) {
    const bool is_wrapper = type.value.form == ValueType::Form::wrapper;
    std::string value =
        concat("a ", is_wrapper ? "wrapper, such as std::optional," : "struct", " of ", type.value.size, " bytes");
    for (const ScalarName& scalar : scalar_names) {
        if (scalar.family == type.value.family && scalar.size == type.value.size) {
            value = built_in_name(scalar, type.value.lanes);
        } else if (scalar.family == type.value.number_family && scalar.size == type.value.number_size) {
            value = concat(scalar.name, '[', type.value.size / scalar.size, ']');
        }
    }
    if (type.kind == ArgumentType::Kind::value) {
        return value;
    }
    return type.value.size == 0 ? type.name : concat(type.name, '<', value, '>');
}

} // namespace clef::detail
