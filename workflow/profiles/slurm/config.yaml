# A SLURM job for each batch of runs. See docs/cluster.md.
executor: slurm
jobs: 100
local-cores: 2
retries: 2
keep-going: true
latency-wait: 60
# Unlike sacct, squeue answers on clusters without accounting too.
slurm-status-command: squeue
# Each rule states its own memory and run time. Add slurm_partition or slurm_account here.
default-resources:
  mem_mb: 1000
  runtime: 10
