#error "a device program cannot start threads; run it with --threads and --blocks, and each thread calls main()"
