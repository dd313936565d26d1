kernel_sources = files(
  'platform.cu',
)

gpu_peer_sources = files(
)
