# A game's own project, which takes Amble installed or, given AMBLE_URL, from git.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(AMBLE_URL)
  include(FetchContent)
  FetchContent_Declare(amble GIT_REPOSITORY ${AMBLE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(amble)
else()
  find_package(amble 1.0 REQUIRED)

  add_executable(game_shared game.c)
  target_link_libraries(game_shared PRIVATE amble::shared)
  add_executable(threads threads.c)
  target_link_libraries(threads PRIVATE amble::amble amble::pool)
  add_executable(threads_shared threads.c)
  target_link_libraries(threads_shared PRIVATE amble::shared amble::pool_shared)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE amble::amble)
