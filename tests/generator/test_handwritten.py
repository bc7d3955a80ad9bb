"""The names that generated ones must not take are read from the handwritten headers."""

from clefgen.resolve.handwritten import declared_names, handwritten_names

HEADER = """
#define BRACE {
namespace clef {
class Forward; // class Comment {
namespace detail { struct Hidden {}; }
template <class T, class U = std::vector<T>> class [[nodiscard]] Box final : public Base<T> { void member(); };
template <> struct Box<Special> {};
enum class Shade : int { dark };
using Alias = Box<int>;
template <class T> concept Boxed = requires { T::box; };
inline constexpr char text[] = "}";
inline constexpr int limit{3};
template <class T> requires(sizeof(T) > 1) [[nodiscard]] Box<T> make(T item = T(), int n = 0) { return local(item); }
inline void Box<int>::member() {}
bool operator==(Shade, Shade);
}
namespace clef::gl { void inner(); }
namespace other { class Foreign {}; }
"""


def test_only_declarations_in_namespace_clef_count():
    assert set(declared_names(HEADER)) == {"detail", "Box", "Shade", "Alias", "Boxed", "text", "limit", "make", "gl"}


def test_the_real_headers_are_read():
    assert {"Buffer", "Error", "Resolver", "default_device", "to_string"} <= handwritten_names()
