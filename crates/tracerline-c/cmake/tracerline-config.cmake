# find_package(tracerline) gives tracerline::static and tracerline::shared. Both bring tracerline.h and tracerline.hpp.

if(TARGET tracerline::static)
    return()
endif()

get_filename_component(_tracerline_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
add_library(tracerline::static STATIC IMPORTED)
add_library(tracerline::shared SHARED IMPORTED)
set_target_properties(tracerline::static tracerline::shared PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_tracerline_root}/include")

if(WIN32)
    set_target_properties(tracerline::static PROPERTIES
        IMPORTED_LOCATION "${_tracerline_root}/lib/tracerline_c.lib"
        INTERFACE_LINK_LIBRARIES "kernel32;ntdll;userenv;ws2_32;dbghelp")
    set_target_properties(tracerline::shared PROPERTIES
        IMPORTED_LOCATION "${_tracerline_root}/lib/tracerline_c.dll"
        IMPORTED_IMPLIB "${_tracerline_root}/lib/tracerline_c.dll.lib")
else()
    set_target_properties(tracerline::static PROPERTIES
        IMPORTED_LOCATION "${_tracerline_root}/lib/libtracerline_c.a"
        INTERFACE_LINK_LIBRARIES "pthread;m;${CMAKE_DL_LIBS}")
    set_target_properties(tracerline::shared PROPERTIES
        IMPORTED_LOCATION "${_tracerline_root}/lib/libtracerline_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()
unset(_tracerline_root)
