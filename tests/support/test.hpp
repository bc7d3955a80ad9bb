// The one support header that a test includes.
#pragma once

#include "support/catch.hpp"
#include "support/environment.hpp"
#include "support/expect_driver_errors.hpp"
#include "support/skip.hpp"
