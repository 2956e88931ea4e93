add_subdirectory(engine)
add_subdirectory(service)
add_subdirectory(formats)
add_subdirectory(isolation)
