# Windows on x86-64, with clang-cl. Wine's headers stand in for Microsoft's, and there is no C
# runtime to link, so it builds static libraries only.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
execute_process(COMMAND clang -print-prog-name=clang-cl
  OUTPUT_VARIABLE CMAKE_C_COMPILER OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET CMAKE_C_COMPILER PARENT_PATH llvm_programs)
set(CMAKE_AR ${llvm_programs}/llvm-lib)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(wine_headers /usr/include/wine/wine)
set(CMAKE_C_FLAGS_INIT "/imsvc${wine_headers}/msvcrt /imsvc${wine_headers}/windows /GS- /Zl")
