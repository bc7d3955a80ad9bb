// Async, which Queue::async returns. It shares its commands with Queue, so queue.hpp declares both.
#pragma once

#include <clef/queue.hpp>
