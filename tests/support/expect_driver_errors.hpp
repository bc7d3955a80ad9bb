#pragma once

namespace clef_test {

/// Marks a scope that provokes OpenCL errors on purpose. Anywhere else, an error under Oclgrind fails the run.
class ExpectDriverErrors {
public:
    ExpectDriverErrors();
    ~ExpectDriverErrors();
    ExpectDriverErrors(const ExpectDriverErrors&) = delete;
    ExpectDriverErrors& operator=(const ExpectDriverErrors&) = delete;

private:
    bool was_checking_;
};

} // namespace clef_test
