#pragma once

namespace clef::reflect {

CLEF_COLD std::string Value::text() const {
    if (kind_ != Kind::list && kind_ != Kind::record) {
        return text_;
    }
    std::string all;
    for (const Value& item : items_) {
        all += &item == items_.data() ? "" : ", ";
        all += kind_ == Kind::record ? item.name_ + ": " + item.text() : item.text();
    }
    return kind_ == Kind::list ? '[' + all + ']' : '{' + all + '}';
}

CLEF_COLD const Value* Value::field(std::string_view wanted) const noexcept {
    for (const Value& item : items_) {
        if (kind_ == Kind::record && item.name_ == wanted) {
            return &item;
        }
    }
    return nullptr;
}

} // namespace clef::reflect
