// In a toolkit this checks the host compiler's version. ptxkit has nothing to check.
