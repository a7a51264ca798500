# Flags for our own targets. All are private, so none reaches a game that links Amble.

include(CheckCCompilerFlag)
include(CheckSymbolExists)

option(AMBLE_WERROR "Treat warnings as errors" OFF)
option(AMBLE_FUZZ "Build the libFuzzer targets and instrument everything for them (clang)" OFF)
set(AMBLE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(AMBLE_FUZZ AND NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "AMBLE_FUZZ needs clang: configure with CC=clang CXX=clang++")
endif()

function(amble_set_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${AMBLE_WERROR}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wshadow $<$<BOOL:${AMBLE_WERROR}>:-Werror>)
  endif()
endfunction()

# The same bits everywhere: every operation rounds once, to its own type, whatever the game's flags.
function(amble_set_floating_point target)
  if(MSVC AND CMAKE_C_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE
      /fp:precise /clang:-ffp-contract=off /clang:-fno-math-errno)
  elseif(MSVC)
    # Since Visual Studio 2022, /fp:precise no longer fuses multiplies and adds.
    target_compile_options(${target} PRIVATE /fp:precise)
  else()
    # In this order: -fno-fast-math resets the other two.
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno)
    # The compiler is asked, since toolchains such as Emscripten's call any processor x86.
    check_symbol_exists(__i386__ "" AMBLE_TARGETS_I386)
    if(AMBLE_TARGETS_I386)
      target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
    endif()
    # GCC spills AVX registers as if Windows aligned its stack to 32 bytes. Only some builds of
    # MinGW are patched for that.
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
      check_c_compiler_flag(-Wa,-muse-unaligned-vector-move AMBLE_HAS_UNALIGNED_MOVES)
      target_compile_options(${target} PRIVATE
        $<$<BOOL:${AMBLE_HAS_UNALIGNED_MOVES}>:-Wa$<COMMA>-muse-unaligned-vector-move>)
    endif()
  endif()
endfunction()

function(amble_set_instrumentation target)
  set(sanitizers ${AMBLE_SANITIZE})
  if(AMBLE_FUZZ)
    list(APPEND sanitizers fuzzer-no-link)
  endif()
  if(sanitizers)
    list(JOIN sanitizers "," sanitizers)
    target_compile_options(${target} PRIVATE
      -fsanitize=${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${sanitizers})
  endif()
endfunction()

# Gives one of our own targets the project's language, warnings and floating-point rules.
function(amble_configure_target target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON)
  amble_set_warnings(${target})
  amble_set_floating_point(${target})
  amble_set_instrumentation(${target})
endfunction()

# Lets users of a library find the public headers, in the build tree and once installed.
function(amble_use_public_headers target)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()
