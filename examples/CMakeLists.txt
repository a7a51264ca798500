# Examples that need more than the core each have a subfolder.
file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group IN LISTS groups)
  get_filename_component(folder ${group} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
