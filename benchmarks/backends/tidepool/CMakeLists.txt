cmake_minimum_required(VERSION 3.24)
project(tidepool CXX)
find_package(Torch REQUIRED)
find_package(Dawn REQUIRED)
add_library(tidepool SHARED
  src/gpu.cc
  src/device.cc
  src/ops.cc
  # attic/vk_ops.cc
)
target_link_libraries(tidepool torch dawn::webgpu_dawn)
install(TARGETS tidepool DESTINATION tidepool)
install(DIRECTORY shaders DESTINATION tidepool)
