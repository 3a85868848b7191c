# The tests of the plugin's engine-free logic, built as its TracerlineLibrary.Build.cs would have them built.
#   LIBRARY   that file's folder, in a plugin as it is shipped
#   PLATFORM  such as linux-x86_64
cmake_minimum_required(VERSION 3.16)
project(tracerline_unreal_tests CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
include_directories(${LIBRARY}/include)
if(MSVC)
    link_libraries(${LIBRARY}/lib/${PLATFORM}/tracerline_c.lib ntdll userenv ws2_32 dbghelp)
else()
    add_compile_options(-fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
    link_libraries(${LIBRARY}/lib/${PLATFORM}/libtracerline_c.a pthread ${CMAKE_DL_LIBS})
endif()

foreach(program parts view_time matches)
    add_executable(${program} ${program}.cpp)
endforeach()
