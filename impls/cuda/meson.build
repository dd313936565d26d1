kernel_sources = files(
  'backend.cu',
  'bitwise.cu',
  'device_scan.cu',
  'hybrid/hybrid.cu',
  'naive.cu',
  'onesweep.cu',
  'platform.cu',
)

gpu_peer_sources = files(
  'peers/cub32.cu',
  'peers/cub64_thrust.cu',
  'peers/cub_merge.cu',
  'peers/peers.cu',
)
