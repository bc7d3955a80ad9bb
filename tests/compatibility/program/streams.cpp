// What a stream takes without <clef/format.hpp>.
#include "use.hpp"

#include <sstream>

namespace frozen {

void streams(std::ostringstream& text) { gives<std::ostream&>(text << clef::DeviceType::gpu << clef::Version{3, 0}); }

} // namespace frozen
