# A project that asks for this release of HIP or an earlier one may use it.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../../../bin/hipconfig" --version OUTPUT_VARIABLE PACKAGE_VERSION)
if(NOT PACKAGE_FIND_VERSION VERSION_GREATER PACKAGE_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
