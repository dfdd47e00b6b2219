cmake_minimum_required(VERSION 3.18)
project(assay VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Tells whether a GPU compute stack gets its numbers right")

option(ASSAY_TESTS "Build the tests (needs cmocka)" OFF)
option(ASSAY_WERROR "Treat compiler warnings as errors" OFF)
option(ASSAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ASSAY_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2") # assertions stay on
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(GNUInstallDirs)

# Rows of tables leave their last members zero. Contraction is off because the judge's error bounds
# count each rounding.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat-security -Wno-missing-field-initializers -ffp-contract=off)
add_compile_definitions(_GNU_SOURCE)
if(ASSAY_WERROR)
    add_compile_options(-Werror)
endif()
if(ASSAY_SANITIZE)
    add_compile_options(-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CORE REQUIRED IMPORTED_TARGET mpfr>=4.2 gmp jansson>=2.13 libpcre2-8
                  glib-2.0>=2.52)
find_library(MPC_LIBRARY mpc REQUIRED) # it has no file for pkg-config

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     contracts/* known-issues/* resources/* src/elementwise/screen/kernel/*)
add_custom_command(
    OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded_files}"
            -DOUTPUT=embedded_files.c -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${embedded_files} cmake/embed.cmake
    VERBATIM)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli/main\\.c|libraries/modules/.*)$")
add_library(assay_core STATIC ${core_sources} embedded_files.c)
target_include_directories(assay_core PUBLIC src)
target_compile_definitions(assay_core PUBLIC ASSAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(assay_core PUBLIC PkgConfig::CORE ${MPC_LIBRARY} Threads::Threads m ${CMAKE_DL_LIBS})

add_executable(assay src/cli/main.c)
target_link_libraries(assay PRIVATE assay_core)

if(ASSAY_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

# Optional modules, packaging and fuzzing each keep their rules in a file of their own.
file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()
