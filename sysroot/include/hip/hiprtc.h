#error "ptxkit does not have hipRTC. Compile with `hipcc --genco`, and load the result with hipModuleLoad."
