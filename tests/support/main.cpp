#include "support/run.hpp"

int main(int argc, char** argv) { return clef_test::run(argc, argv); }
