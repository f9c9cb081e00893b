// Prints the order in which GoogleTest runs its tests.

#include <gtest/gtest.h>

#include <cstdio>

using Numbered = testing::TestWithParam<int>;

TEST_P(Numbered, Prints) { EXPECT_GT(std::printf("ran %d\n", GetParam()), 0); }

INSTANTIATE_TEST_SUITE_P(Twenty, Numbered, testing::Range(0, 20));
