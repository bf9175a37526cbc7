cmake_minimum_required(VERSION 3.22)
project(basalt CXX)
find_package(Torch REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
set(GEN ${CMAKE_BINARY_DIR}/gen)
add_custom_command(OUTPUT ${GEN}/RegisterXPU.cpp
  COMMAND ${Python_EXECUTABLE} -m torchgen.gen --source-path ${CMAKE_SOURCE_DIR}/yaml --install-dir ${GEN} --backend-whitelist XPU --xpu
  DEPENDS yaml/native_functions.yaml)
file(GLOB SRCS src/runtime/*.cpp src/kernels/*.cpp src/comm/*.cpp)
Python_add_library(_C MODULE ${SRCS} ${GEN}/RegisterXPU.cpp)
target_include_directories(_C PRIVATE src ${GEN})
target_link_libraries(_C PRIVATE torch torch_python bsl bccl)
install(TARGETS _C DESTINATION basalt)
