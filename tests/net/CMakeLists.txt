add_library(amble_net_rig STATIC athlete.c level.c pair.c player.c rig.c)
amble_configure_target(amble_net_rig)
target_link_libraries(amble_net_rig PUBLIC amble_test_support)

foreach(subject abilities bumping calls control following handover hostile limits nearness packets
                prediction relevance rewind shapes validation)
  add_executable(test_net_${subject} test_${subject}.c)
  amble_configure_target(test_net_${subject})
  # Some forge packets with the library's own packing functions.
  target_include_directories(test_net_${subject} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(test_net_${subject} PRIVATE amble_net_rig)
  add_test(NAME net_${subject} COMMAND test_net_${subject})
endforeach()
target_compile_definitions(test_net_packets
                           PRIVATE SAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/samples")

if(TARGET amble::ode)
  add_executable(test_net_pushing test_pushing.c)
  amble_configure_target(test_net_pushing)
  target_link_libraries(test_net_pushing PRIVATE amble_net_rig amble::ode)
  add_test(NAME net_pushing COMMAND test_net_pushing)
endif()

if(TARGET amble_net_server)
  add_test(NAME net_loopback
           COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/loopback.sh ${PROJECT_SOURCE_DIR}/examples/net/run.sh
                   $<TARGET_FILE:amble_net_server> $<TARGET_FILE:amble_net_bot>)

  pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet)
  add_executable(test_net_enet test_enet.c ${PROJECT_SOURCE_DIR}/examples/net/demo.c)
  amble_configure_target(test_net_enet)
  target_link_libraries(test_net_enet PRIVATE amble_test_support PkgConfig::ENET)
  add_test(NAME net_enet COMMAND test_net_enet)
endif()

if(TARGET amble_tool)
  set(poor_link --rtt 150 --jitter 20 --loss 5 --json)
  # Nothing unforeseen happens on the planet. The course has crates, which a client cannot foresee.
  add_test(NAME net_tool_planet COMMAND amble_tool net ${PROJECT_SOURCE_DIR}/scenes/planet.json
                                        --switch-every 1 ${poor_link})
  set_tests_properties(net_tool_planet PROPERTIES PASS_REGULAR_EXPRESSION "\"corrections\": 0,")
  add_test(NAME net_tool_course COMMAND amble_tool net ${PROJECT_SOURCE_DIR}/scenes/course.json
                                        --mode follow-client ${poor_link})
  set_tests_properties(net_tool_course PROPERTIES PASS_REGULAR_EXPRESSION "\"rejected\": 0,")
endif()
