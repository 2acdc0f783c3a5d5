// The core's own tests. They need no Python, so they also run under an emulator.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
