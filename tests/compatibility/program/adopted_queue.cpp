// A queue that takes over a reference of C code.
#include "use.hpp"

namespace frozen {

void adopting_a_queue(cl_command_queue raw) { gives<clef::Queue>(clef::Queue::adopt(raw)); }

} // namespace frozen
