cmake_minimum_required(VERSION 3.21)
project(pysvm LANGUAGES CXX)

option(PYSVM_WERROR "Treat compiler warnings as errors" OFF)
option(PYSVM_DEVELOP "Check invariants, and rebuild quickly after an edit" OFF)
option(PYSVM_EXTENSION "Build the Python extension" ON)
option(PYSVM_TESTS "Build the core's own tests, which need doctest" OFF)
set(PYSVM_BUILT_CORE "" CACHE FILEPATH "The core library of a build for another Python, to link instead")
set(PYSVM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Link-time optimisation could move code of one instruction set into another.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

find_package(Threads REQUIRED)
if(PYSVM_EXTENSION)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
endif()

# xsimd: the system's if it is new enough, or else the headers that the pythran wheel carries.
find_package(xsimd 14 CONFIG QUIET)
if(xsimd_FOUND)
  link_libraries(xsimd)
else()
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
            "import importlib.util as u; print(u.find_spec('pythran').submodule_search_locations[0])"
    OUTPUT_VARIABLE pythran_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  include_directories(SYSTEM "${pythran_folder}")
endif()
include_directories(csrc)

if(MSVC)
  add_compile_options(/W3 /we4062 /fp:precise $<$<BOOL:${PYSVM_WERROR}>:/WX>)
  add_compile_definitions(NOMINMAX)
  set(avx2_flags /arch:AVX2)
  set(avx512_flags /arch:AVX512)
else()
  # Fused multiply-adds appear only where the source asks for them, so that equal sums stay equal.
  add_compile_options(-Wall -Wextra -Werror=switch -ffp-contract=off -fno-math-errno $<$<BOOL:${PYSVM_WERROR}>:-Werror>)
  set(avx2_flags -mavx2 -mfma)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mprefer-vector-width=512)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns about the deliberately undefined values in its own AVX-512 header.
    list(APPEND avx512_flags -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
endif()
if(PYSVM_SANITIZE OR PYSVM_DEVELOP)
  add_compile_options(-UNDEBUG)
endif()
if(PYSVM_SANITIZE)
  add_compile_options(-fsanitize=${PYSVM_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # Instrumented code hides from GCC that an optional is read only when it is set.
    add_compile_options(-Wno-maybe-uninitialized)
  endif()
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${PYSVM_SANITIZE})
endif()

# Each .cpp file of a layer is compiled once, but for those that hold the vector loops.
set(vector_loops csrc/simd/target.cpp csrc/kernel/maps.cpp csrc/linear/target.cpp)
file(GLOB core_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" csrc/*/*.cpp)
set(binding_sources ${core_sources})
list(FILTER binding_sources INCLUDE REGEX "^csrc/bindings/")
list(REMOVE_ITEM core_sources ${vector_loops} ${binding_sources})
add_library(core STATIC ${core_sources})
target_link_libraries(core PUBLIC Threads::Threads)
# Most of a small file's compile time goes on these.
target_precompile_headers(core PRIVATE <algorithm> <chrono> <cmath> <condition_variable> <functional>
  <list> <map> <memory> <numeric> <optional> <span> <string> <thread> <vector>)

# The vector loops, once for each instruction set.
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT CMAKE_OSX_ARCHITECTURES MATCHES "arm64")
  list(APPEND instruction_sets avx2 avx512)
  add_compile_definitions(PYSVM_X86)
endif()
foreach(set IN LISTS instruction_sets)
  list(FIND instruction_sets ${set} number)
  add_library(loops_${set} OBJECT EXCLUDE_FROM_ALL ${vector_loops})
  target_compile_definitions(loops_${set} PRIVATE
    PYSVM_TARGET=${set} PYSVM_TARGET_NAME="${set}" PYSVM_TARGET_NUMBER=${number})
  target_compile_options(loops_${set} PRIVATE ${${set}_flags})
  if(PYSVM_SANITIZE MATCHES address)
    # Tracking the lifetime of every vector temporary would keep them all out of the registers.
    target_compile_options(loops_${set} PRIVATE -O2 -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(core PRIVATE $<TARGET_OBJECTS:loops_${set}>)
endforeach()

if(PYSVM_TESTS)
  find_package(doctest CONFIG REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS tests/native/*.cpp)
  add_executable(core_tests ${test_sources})
  target_link_libraries(core_tests PRIVATE core doctest::doctest)
  if(NOT MSVC)
    target_compile_options(core_tests PRIVATE -O1)  # they take longer to optimise than to run
  endif()
endif()

if(PYSVM_EXTENSION)
  pybind11_add_module(_core ${binding_sources})
  # Each unit would compile most of pybind11 again. While developing, they stay apart and quick.
  if(PYSVM_DEVELOP)
    target_precompile_headers(_core PRIVATE <pybind11/numpy.h> <pybind11/stl.h>)
    target_compile_options(_core PRIVATE -O0)
  else()
    set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  if(PYSVM_BUILT_CORE)
    set_target_properties(core PROPERTIES EXCLUDE_FROM_ALL ON)
    target_link_libraries(_core PRIVATE "${PYSVM_BUILT_CORE}" Threads::Threads)
  else()
    target_link_libraries(_core PRIVATE core)
  endif()
  install(TARGETS _core DESTINATION pysvm)
endif()
