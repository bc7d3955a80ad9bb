// Programs that come from anything but one build of source, and the kernel calls of later OpenCL versions.
#include "real/feature_fixture.hpp"

#include <clef/detail/process/program_records.hpp>

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <memory>

namespace program_origins_test {

using clef::Buffer;
using clef::Program;
using clef_test::contains;
using clef_test::needs;
using clef_test::refusal;

constexpr const char* puts_three = "kernel void put(global int* out) { *out = 3; }";

struct Programs : clef_test::FeatureFixture {
    Buffer<int> out{context, {-1}};

    /// What the program's kernel `put` writes.
    [[nodiscard]] int result_of(const Program& program) const {
        queue.launch(program.kernel("put"), 1, out);
        return queue.read(out).front();
    }
};

/// `kernel void put(global int* out) { *out = enabled ? number : 0; }`, where number (ID 7) and enabled (ID 8) are
/// specialization constants that start as 1 and true.
std::vector<std::uint32_t> spirv_module(cl_uint address_bits) {
    enum Id : std::uint32_t {
        put = 1,
        nothing,
        integer,
        boolean,
        pointer,
        signature,
        number,
        enabled,
        zero,
        out,
        body,
        chosen,
        bound
    };
    std::vector<std::uint32_t> words{0x07230203, 0x00010100, 0, bound, 0};
    const auto emit = [&](std::uint32_t opcode, std::initializer_list<std::uint32_t> operands) {
        words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | opcode);
        words.insert(words.end(), operands);
    };
    emit(17, {4});                                       // OpCapability Addresses
    emit(17, {6});                                       // OpCapability Kernel
    emit(14, {address_bits / 32, 2});                    // OpMemoryModel Physical32 or Physical64, OpenCL
    emit(15, {6, put, 'p' | 'u' << 8 | 't' << 16});      // OpEntryPoint Kernel
    emit(3, {3, 102000});                                // OpSource OpenCL_C 1.2
    emit(71, {number, 1, 7});                            // OpDecorate SpecId
    emit(71, {enabled, 1, 8});                           // OpDecorate SpecId
    emit(19, {nothing});                                 // OpTypeVoid
    emit(21, {integer, 32, 0});                          // OpTypeInt
    emit(20, {boolean});                                 // OpTypeBool
    emit(32, {pointer, 5, integer});                     // OpTypePointer CrossWorkgroup
    emit(33, {signature, nothing, pointer});             // OpTypeFunction
    emit(50, {integer, number, 1});                      // OpSpecConstant
    emit(48, {boolean, enabled});                        // OpSpecConstantTrue
    emit(43, {integer, zero, 0});                        // OpConstant
    emit(54, {nothing, put, 0, signature});              // OpFunction
    emit(55, {pointer, out});                            // OpFunctionParameter
    emit(248, {body});                                   // OpLabel
    emit(169, {integer, chosen, enabled, number, zero}); // OpSelect
    emit(62, {out, chosen});                             // OpStore
    emit(253, {});                                       // OpReturn
    emit(56, {});                                        // OpFunctionEnd
    return words;
}

TEST_CASE_METHOD(Programs, "SPIR-V builds, with its specialization constants") {
    const auto load = [&] { return Program::from_il(context, spirv_module(device.address_bits())); };
    needs(!device.try_get<clef::DeviceInfo::il_version>().value_or("").empty(), "SPIR-V", load);
    const Program program = load();
    SECTION("a number") {
        program.set_specialization_constant(7, 42);
        CHECK(result_of(program.build()) == 42);
    }
    SECTION("a bool") {
        program.set_specialization_constant(8, false);
        CHECK(result_of(program.build()) == 0);
    }
    SECTION("but not an unknown one") {
        CHECK_THAT(refusal([&] { program.set_specialization_constant(9, 1); }), contains("CL_INVALID_SPEC_ID"));
    }
}

TEST_CASE_METHOD(Programs, "a program from source has no specialization constants") {
    CHECK_THAT(refusal([&] { Program::from_source(context, puts_three).set_specialization_constant(0, 1); }),
               contains("clSetProgramSpecializationConstant"));
}

TEST_CASE_METHOD(Programs, "a binary goes out and comes in again") {
    const auto binaries = Program::from_source(context, puts_three).build({}, device).binaries();
    const Program program = Program::from_binaries(context, device, binaries).build();
    CHECK(program.build_info(device).status() == clef::BuildStatus::success);
    CHECK(result_of(program) == 3);

    using Binaries = std::vector<std::string>;
    CHECK_THAT(refusal([&] { return Program::from_binaries(context, device, Binaries{}); }), contains("0 binaries"));
    CHECK_THAT(refusal([&] { return Program::from_binaries(context, device, Binaries(1)); }), contains("is empty"));
}

// Oclgrind fails the run if a program that is yet to be built is asked for its kernels, to compare it with a record.
TEST_CASE_METHOD(Programs, "a new program may have the address of an earlier one, and nothing of its record") {
    const Program program = Program::from_source(context, puts_three);
    auto& records = clef::detail::process_wide<clef::detail::ProgramRecords>().records;
    records[program.raw()] = {.fingerprint = 1, .is_from_binary = true};
    CHECK(result_of(program.build()) == 3);
}

TEST_CASE_METHOD(Programs, "a built-in kernel runs") {
    const auto load = [&](const char* name) { return Program::from_built_in_kernels(context, device, name); };
    CHECK_THAT(refusal([&] { return load("no.such.kernel"); }), contains("asked for 'no.such.kernel'"));
    // What a built-in kernel does is its vendor's affair, so only a known one can be checked.
    const char* const name = "pocl.add.i8";
    if (device.built_in_kernels().find(name) == std::string::npos) {
        clef_test::skip_unsupported(name);
    }
    const Program program = load(name);
    CHECK(program.context() == context);
    if (!program.try_build() &&
        (driver_is(clef_test::pocl_3) || driver_is(clef_test::pocl_5) || driver_is(clef_test::pocl_7))) {
        clef_test::skip_unsupported("this package of PoCL lacks the source of its built-in kernels");
    }
    const Buffer<cl_char> terms{context, std::vector<cl_char>{1, 2}};
    const Buffer<cl_char> sums{context, 2};
    queue.launch(program.kernel(name), 2, terms, terms, sums);
    CHECK(queue.read(sums) == std::vector<cl_char>{2, 4});
}

TEST_CASE_METHOD(Programs, "programs compile apart, with headers, and link") {
    const clef::ProgramHeader header{"number.h", "int number(void);"};
    const Program caller =
        Program::from_source(context, "#include \"number.h\"\nkernel void put(global int* out) { *out = number(); }")
            .compile({}, header);
    const Program callee = Program::from_source(context, "int number(void) { return N; }").compile("-DN=5");
    CHECK(callee.build_info(device).binary_type() == clef::ProgramBinaryType::compiled_object);

    const Program library = Program::link(context, callee, "-create-library");
    CHECK(library.build_info(device).binary_type() == clef::ProgramBinaryType::library);
    const Program linked = Program::link(context, {caller, library});
    CHECK(result_of(linked) == 5);
    CHECK(linked.kernels().at(0).function_name() == "put");

    const clef_test::ExpectDriverErrors on_purpose;
    CHECK_THAT(Program::from_source(context, "int f(void) { return absent; }").try_compile().error().what(),
               contains("absent"));
    // Oclgrind would log this as a fault of the run.
    if (!skips_on(clef_test::oclgrind_21, "a link that fails")) {
        CHECK_THAT(Program::try_link(context, {caller, library, callee}).error().what(), contains("clLinkProgram"));
    }
    CHECK_THAT(Program::try_link(context, {}).error().what(), contains("at least one program"));
}

TEST_CASE_METHOD(Programs, "a program's destructor callback runs, or is refused and destroyed") {
    const auto calls = std::make_shared<std::atomic<int>>();
    int expected = 1;
    try {
        Program::from_source(context, puts_three).on_destroy([calls] { ++*calls; });
    } catch (const clef::Error& error) {
        CHECK(error.code() == clef::ErrorCode::invalid_operation);
        expected = 0;
    }
    CHECK(clef_test::eventually([&] { return calls.use_count() == 1; }));
    CHECK(calls->load() == expected);
}

TEST_CASE_METHOD(Programs, "a kernel without parameters builds, links and launches") {
    const std::string source = std::string{"kernel void none() {}\n"}.append(puts_three);
    const bool is_linked = GENERATE(false, true);
    CAPTURE(is_linked);
    const Program program = is_linked ? Program::link(context, Program::from_source(context, source).compile())
                                      : Program::build(context, source);
    const clef::Kernel none = program.kernel("none");
    CHECK(none.num_args() == 0);
    gated(clef::CommandType::ndrange_kernel, [&](const auto& on) { return on.launch(none, 1); });
    CHECK(result_of(program) == 3);
}

TEST_CASE_METHOD(Programs, "a kernel gives its program and a clone after the Program is gone") {
    const clef::Kernel kernel = Program::build(context, puts_three).kernel("put");
    SECTION("program") { CHECK(result_of(kernel.program()) == 3); }
    SECTION("clone") {
        queue.launch(kernel.clone(), 1, out);
        CHECK(queue.read(out).front() == 3);
    }
}

TEST_CASE_METHOD(Programs, "a clone has arguments of its own") {
    clef::Kernel original = Program::build(context, puts_three).kernel("put");
    original.set_arg(0, out);
    clef::Kernel clone = original.clone();
    const Buffer<int> other{context, {-1}};
    original.set_arg(0, other);
    if (!is_at_least(2, 1)) {
        clone.set_arg(0, out);
    }
    gated(clef::CommandType::ndrange_kernel, [&](const auto& on) { return on.launch(clone, 1); });
    CHECK(queue.read(out).front() == 3);
    CHECK(queue.read(other).front() == -1);
}

TEST_CASE_METHOD(Programs, "the driver suggests a local size that divides the range") {
    clef::Kernel kernel =
        Program::build(context, "kernel void put(global int* out) { *out = get_local_size(0); }").kernel("put");
    kernel.set_arg(0, out);
    const auto suggest = [&] { return queue.suggest_local_size(kernel, 96); };
    needs(device.has_extension("cl_khr_suggested_local_work_size") || is_at_least(3, 1), "a suggested local size",
          suggest);
    const clef::NDRange range = suggest();
    REQUIRE(range.local_sizes().size() == 1);
    queue.launch(kernel, range);
    const int size = queue.read(out).front();
    CHECK(static_cast<std::size_t>(size) == range.local_sizes()[0]);
    CHECK(96 % size == 0);
}

TEST_CASE_METHOD(Programs, "a kernel's sub-groups cover its work-group") {
    const clef::Kernel kernel = Program::build(context, puts_three).kernel("put");
    const auto count = [&] { return kernel.sub_group_info(device).sub_group_count_for_ndrange({16}); };
    needs(is_at_least(2, 1) && device.max_num_sub_groups() > 0, "sub-groups", count);
    CHECK(count() * kernel.sub_group_info(device).max_sub_group_size_for_ndrange({16}) >= 16);
}

} // namespace program_origins_test
