/* Comes before the host's side of every OpenMP source. It leaves a mark that linkers keep, so that ptxkit can tell
   which members of an archive a program has taken, and link the device code of just those. */
__asm__(".pushsection .ptxkit.openmp.1, \"\"\n.asciz \"" __PTXKIT_OBJECT "\"\n.popsection");
