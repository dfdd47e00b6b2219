# Arb is a library of its own up to FLINT 2, and part of FLINT from 3 on. The build takes its headers
# and its name; the program loads it only for a formula.
find_path(ARB_INCLUDE_DIR NAMES flint/arb.h arb.h REQUIRED)
if(EXISTS ${ARB_INCLUDE_DIR}/flint/arb.h)
    find_library(ARB_LIBRARY flint REQUIRED)
    set(arb_definitions ASSAY_ARB_IN_FLINT)
else()
    find_library(ARB_LIBRARY NAMES flint-arb arb REQUIRED)
endif()
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${ARB_LIBRARY} OUTPUT_VARIABLE arb_headers)
if(NOT arb_headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${ARB_LIBRARY} is not a shared library")
endif()
list(APPEND arb_definitions ASSAY_ARB_LIBRARY="${CMAKE_MATCH_1}")

file(GLOB arb_sources CONFIGURE_DEPENDS src/exact/*.c)
set_source_files_properties(${arb_sources} PROPERTIES COMPILE_DEFINITIONS "${arb_definitions}")
target_include_directories(assay_core SYSTEM PRIVATE ${ARB_INCLUDE_DIR})
