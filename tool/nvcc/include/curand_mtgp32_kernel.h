// Clang includes this header of cuRAND's in every CUDA file, and nvcc needs no cuRAND. This empty
// one comes last on the include path, for toolkits installed without that library.
