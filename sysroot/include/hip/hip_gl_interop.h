#error "ptxkit does not have HIP's interoperation with OpenGL."
