// Clef's own version, for programs that test for a later addition. Every header brings it.
#pragma once

#define CLEF_VERSION_MAJOR 0
#define CLEF_VERSION_MINOR 3
#define CLEF_VERSION_PATCH 0
