kernel_sources = files(
  'backend.cu',
  'hybrid/hybrid.cu',
  'platform.cu',
)

gpu_peer_sources = files(
  'peers/cub32.cu',
  'peers/cub64_thrust.cu',
  'peers/cub_merge.cu',
  'peers/peers.cu',
)
