# Installs whatever was built, with a CMake package and pkg-config files that survive being moved.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/amble)

function(amble_install_pkg_config name description requires libraries)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/amble.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install(DIRECTORY include/amble TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS amble_static EXPORT amble-targets)
amble_install_pkg_config(amble "${PROJECT_DESCRIPTION}" "" "-lamble -lm")

foreach(library amble_shared amble_pool_shared amble_host_shared)
  if(TARGET ${library})
    install(TARGETS ${library} EXPORT amble-targets)
  endif()
endforeach()

if(TARGET amble_pool)
  install(TARGETS amble_pool EXPORT amble-targets)
  amble_install_pkg_config(amble-pool "A thread pool for Amble" amble "-lamble_pool -pthread")
endif()

if(TARGET amble_host)
  install(TARGETS amble_host EXPORT amble-targets)
  install(DIRECTORY adapters/include/amble TYPE INCLUDE)
  install(FILES adapters/engines.cmake DESTINATION ${package_folder})
  amble_install_pkg_config(amble-host "Joins Amble to a physics engine" amble -lamble_host)
endif()

# Each adapter is a component, so that only a game that asks for it needs its engine.
foreach(engine ode bullet jolt)
  if(TARGET amble_${engine})
    install(TARGETS amble_${engine} EXPORT amble-${engine}-targets)
    install(EXPORT amble-${engine}-targets NAMESPACE amble:: DESTINATION ${package_folder})
  endif()
endforeach()
if(TARGET amble_ode)
  amble_install_pkg_config(amble-ode "Amble's adapter for ODE" "amble-host ode" -lamble_ode)
endif()
if(TARGET amble_bullet)
  amble_install_pkg_config(amble-bullet "Amble's adapter for Bullet"
    "amble-host ${AMBLE_BULLET_PACKAGE}" -lamble_bullet)
endif()

if(TARGET amble_tool)
  install(TARGETS amble_tool)
  install(DIRECTORY scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/amble)
endif()

install(EXPORT amble-targets NAMESPACE amble:: DESTINATION ${package_folder})
configure_package_config_file(cmake/amble-config.cmake.in amble-config.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(amble-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/amble-config.cmake ${PROJECT_BINARY_DIR}/amble-config-version.cmake
  DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME amble-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_VENDOR "The Amble authors")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  include(CPack)
endif()
