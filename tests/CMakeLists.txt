pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(assay_test_support STATIC ${support_sources})
target_include_directories(assay_test_support PUBLIC .)
target_compile_definitions(assay_test_support PUBLIC
    ASSAY_BUILD_DIR="${PROJECT_BINARY_DIR}" ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(assay_test_support PUBLIC assay_core PkgConfig::CMOCKA)

# Unit tests load no vendor code, so they also run under the sanitizers. System tests run the
# program on real drivers and libraries.
foreach(kind unit system)
    add_custom_target(${kind}_tests)
    file(GLOB sources CONFIGURE_DEPENDS ${kind}/test_*.c)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        string(REPLACE "test_" "${kind}_" name ${name})
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE assay_test_support)
        add_dependencies(${name} assay)
        add_dependencies(${kind}_tests ${name})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES LABELS ${kind} SKIP_RETURN_CODE 77 TIMEOUT 900)
    endforeach()
endforeach()

# Its functions are HIP's, which no header of ours declares.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT ASSAY_SANITIZE)
    file(GLOB stand_in_sources CONFIGURE_DEPENDS hip_stand_in/*.c)
    add_library(amdhip64 SHARED ${stand_in_sources})
    target_include_directories(amdhip64 PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(amdhip64 PRIVATE -Wno-missing-prototypes)
    target_link_libraries(amdhip64 PRIVATE PkgConfig::CORE m ${CMAKE_DL_LIBS})
    add_dependencies(system_tests amdhip64)
endif()
