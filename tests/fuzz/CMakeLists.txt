# To build the fuzzers and give each a short seeded run:
#   CC=clang CXX=clang++ cmake -B build/fuzz -DAMBLE_FUZZ=ON -DAMBLE_SANITIZE=address,undefined
#   cmake --build build/fuzz --target fuzzers && ctest --test-dir build/fuzz -L fuzz
if(NOT AMBLE_FUZZ)
  return()
endif()

add_custom_target(fuzzers)

# amble_add_fuzzer(NAME LIBRARIES target... [SOURCES file...] [SEEDS folder] [RUNS count]
#                  [OPTIONS flag...])
# Builds fuzz_NAME from fuzz_NAME.c, and registers a short seeded run of it under the label "fuzz".
# New inputs go to the build folder, so SEEDS is only read.
function(amble_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SEEDS;RUNS" "SOURCES;LIBRARIES;OPTIONS")
  if(NOT arg_RUNS)
    set(arg_RUNS 20000)
  endif()
  set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${corpus})

  add_executable(fuzz_${name} fuzz_${name}.c ${arg_SOURCES})
  amble_configure_target(fuzz_${name})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
  add_dependencies(fuzzers fuzz_${name})

  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=${arg_RUNS} -max_total_time=30
                                     -timeout=25 ${arg_OPTIONS} ${corpus} ${arg_SEEDS})
  set_tests_properties(fuzz_${name} PROPERTIES LABELS fuzz)
endfunction()

amble_add_fuzzer(api LIBRARIES amble_test_support OPTIONS -max_len=1024 -len_control=0)
amble_add_fuzzer(state LIBRARIES amble_test_support RUNS 5000 OPTIONS -max_len=64)
amble_add_fuzzer(scene LIBRARIES amble_scenes SEEDS ${PROJECT_SOURCE_DIR}/scenes RUNS 5000
  OPTIONS -dict=${CMAKE_CURRENT_SOURCE_DIR}/scene.dict)
amble_add_fuzzer(level LIBRARIES amble_levels SEEDS ${CMAKE_CURRENT_SOURCE_DIR}/level_seeds)
amble_add_fuzzer(packets LIBRARIES amble::amble SOURCES ../net/athlete.c ../net/pair.c RUNS 2000
  OPTIONS -max_len=256 -len_control=0)
