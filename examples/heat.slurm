#!/bin/sh
# Runs heat_mpi.c with one rank for each GPU: `sbatch heat.slurm`, in the folder that holds the built program.
# For nodes without GPUs, remove --gpus-per-task and set PTXKIT_DEVICE=cpu.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --gpus-per-task=1
#SBATCH --time=00:05:00

# A rank that finds no GPU stops, and does not use the CPU device.
export PTXKIT_DEVICE=gpu

srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores ./heat 1000
