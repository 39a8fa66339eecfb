# Embeds each kernel module as machine code for several GPU generations, and as PTX for later ones.
set(ORBRAY_CUDA_ARCHITECTURES "60;70;75;80;90;100;120" CACHE STRING
    "Compute capabilities, oldest first; those that nvcc does not know are left out")
set(ORBRAY_CUDA_FLAGS "" CACHE STRING "More flags for nvcc")

if(ORBRAY_CUDA)
  find_program(ORBRAY_NVCC nvcc PATHS /usr/local/cuda/bin)
endif()
if(ORBRAY_CUDA AND ORBRAY_NVCC)
  get_filename_component(nvcc_folder ${ORBRAY_NVCC} REALPATH)
  get_filename_component(nvcc_folder ${nvcc_folder} DIRECTORY)
  find_path(ORBRAY_CUDA_INCLUDE cuda.h HINTS ${nvcc_folder}/../include)
  execute_process(COMMAND ${ORBRAY_NVCC} --list-gpu-code OUTPUT_VARIABLE known_code ERROR_QUIET)
  foreach(architecture IN LISTS ORBRAY_CUDA_ARCHITECTURES)
    if(known_code MATCHES "sm_${architecture}\n")
      list(APPEND architectures ${architecture})
      list(APPEND code_flags -gencode arch=compute_${architecture},code=sm_${architecture})
    endif()
  endforeach()
endif()
if(NOT architectures OR NOT ORBRAY_CUDA_INCLUDE)
  message(NOTICE "Building without CUDA: it needs ORBRAY_CUDA=ON and nvcc 11.2 or later.")
  target_compile_definitions(orbray PRIVATE WITHOUT_CUDA)
  return()
endif()

list(GET architectures 0 oldest)
list(GET architectures -1 newest)
list(APPEND code_flags -gencode arch=compute_${newest},code=compute_${newest})
# For the generations between the listed ones.
if(NOT oldest EQUAL newest)
  list(APPEND code_flags -gencode arch=compute_${oldest},code=compute_${oldest})
endif()

file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS src/kernel/*.h)
foreach(module IN LISTS kernel_modules)
  set(image ${PROJECT_BINARY_DIR}/cuda/${module}.fatbin)
  add_custom_command(
    OUTPUT ${image}
    COMMAND ${ORBRAY_NVCC} --fatbin --fmad=false ${code_flags} ${ORBRAY_CUDA_FLAGS} -I${PROJECT_SOURCE_DIR}/src
            -DKERNEL_MODULE=${module} "-DKERNEL_SOURCE=\"kernel/${module}/kernels.h\""
            ${PROJECT_SOURCE_DIR}/src/device/cuda/entries.cu -o ${image}
    DEPENDS src/device/cuda/entries.cu ${kernel_headers}
    COMMENT "Building CUDA kernels: ${module}"
    VERBATIM)
  embed_file(cuda_image_${module} ${image})
endforeach()

target_sources(orbray PRIVATE src/device/cuda/cuda.c src/device/cuda/driver.c src/device/cuda/ferry.c)
target_include_directories(orbray SYSTEM PRIVATE ${ORBRAY_CUDA_INCLUDE})
set_source_files_properties(src/device/cuda/cuda.c PROPERTIES COMPILE_DEFINITIONS OLDEST_ARCHITECTURE=${oldest})
