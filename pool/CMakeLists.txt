find_package(Threads REQUIRED)

add_library(amble_pool STATIC pool.c)
add_library(amble::pool ALIAS amble_pool)
amble_configure_target(amble_pool)
amble_use_public_headers(amble_pool)
target_link_libraries(amble_pool PUBLIC Threads::Threads)
set_target_properties(amble_pool PROPERTIES EXPORT_NAME pool POSITION_INDEPENDENT_CODE ON)

amble_add_shared_twin(pool PRIVATE Threads::Threads)
